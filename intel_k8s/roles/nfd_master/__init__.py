"""NFD's master: turns features and rules into the labels, annotations, taints and resources of Nodes."""
