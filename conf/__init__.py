"""The project: its defaults and groups for Hydra, its schema, and its file. Private."""
