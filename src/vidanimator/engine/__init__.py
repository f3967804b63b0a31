"""What runs the flows: cache keys, the store, Prefect's server and the runners of many jobs. Private."""
