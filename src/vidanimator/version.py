"""The release's number, for the package's metadata, --version and run.json."""

__version__ = "0.1.0"
