"""The studio's HTTP API."""
