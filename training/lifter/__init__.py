"""Trains the network in capture/fit/lifter.py."""
