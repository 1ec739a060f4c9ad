"""Assigns each node to a pool, makes DaemonSets for those that need one, and writes status."""
