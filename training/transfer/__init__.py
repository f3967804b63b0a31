"""Training for the learned transfer."""
