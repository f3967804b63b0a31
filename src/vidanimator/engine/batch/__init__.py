"""Many runs side by side: in joblib's processes, or on a Dask cluster."""
