"""The Prefect flows. Importing one imports Prefect, so `runs/` does that only when something must be computed."""
