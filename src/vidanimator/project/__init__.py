"""Composing, checking, migrating and saving a project, and its output folder. Private."""
