"""Figures that are made by code, and the parts that they are made of."""
