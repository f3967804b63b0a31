"""Trains the network in capture/lifter.py."""
