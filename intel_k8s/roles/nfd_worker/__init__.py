"""The NFD worker: finds this node's features and hands them to the master."""
