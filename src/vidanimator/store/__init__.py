"""Content-addressed artifacts. Private."""
