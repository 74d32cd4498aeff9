"""The trusted side of a worker: the protocol, the process, its private folder, and the run of a notebook."""
