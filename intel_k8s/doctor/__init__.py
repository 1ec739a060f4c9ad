"""Checks that turn a host or a cluster into findings."""
