"""One open project: its file, its history and its background jobs."""
