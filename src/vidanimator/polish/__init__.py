"""Feet, floor and arms, and the figures that measure them. Private."""
