"""The stage graph, the Prefect flow that runs it, and the folder of results. Private."""
