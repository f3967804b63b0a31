"""Videos, GIFs and their sound."""
