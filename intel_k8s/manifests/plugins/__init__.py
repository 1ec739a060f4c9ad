"""The pools, and the DaemonSets that the operator makes for them."""
