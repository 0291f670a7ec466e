"""What every other part stands on: errors, limits, devices, processes, the cache and files."""
