"""Keeps a DaemonSet for each device plugin resource."""
