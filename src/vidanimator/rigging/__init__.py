"""The network that predicts weights and joints, and its refinement. Private."""
