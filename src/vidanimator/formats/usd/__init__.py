"""USDZ files."""
