"""The files that the page sends, until the project has them."""
