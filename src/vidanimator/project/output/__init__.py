"""The folder of results, and how files reach it."""
