"""The human side: the 22 joints, motion on them, and the human mesh. Private."""
