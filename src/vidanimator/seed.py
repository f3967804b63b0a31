"""The seed of every random draw in a run, so that equal inputs give equal results. Private."""

SEED = 0
