"""Starting a worker for some Flowfile, asking it, and holding it to its limits."""
