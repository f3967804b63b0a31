"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Bad input. The message is one sentence that names the file or key, the fault and the remedy."""
