"""Turns device plugin resources into DaemonSets, and reports on them."""
