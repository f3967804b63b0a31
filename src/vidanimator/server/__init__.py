"""The studio's server. Private."""
