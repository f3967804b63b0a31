"""The sample characters. `python -m training.characters` writes them into the package."""
