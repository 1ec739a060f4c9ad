"""Turns features and rules into the labels, annotations, taints and resources of Nodes."""
