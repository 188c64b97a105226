"""Writing a dataset: to a folder, in shards, on a cluster, or by merging others."""
