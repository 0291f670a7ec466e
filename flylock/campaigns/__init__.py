"""Work of many independent units, shared out by Dask and kept as it is finished."""
