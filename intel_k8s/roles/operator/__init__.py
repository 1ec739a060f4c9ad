"""Tells each node which pools it follows, and keeps a DaemonSet for each pool that needs one."""
