option: dask
workers: null  # of the cluster that is started on this machine when there is no address
address: null
