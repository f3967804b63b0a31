"""Secondary motion: tails, ears, hair and leaves lag, swing and settle."""
