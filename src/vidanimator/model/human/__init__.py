"""The human skeleton, the neutral human mesh, and when a human's feet stand."""
