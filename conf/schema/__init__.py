"""A file for each part of a project. A field's annotation gives its type for Hydra, and its reader or its range."""
