"""A node's NodeResourceTopology: what each NUMA node has left, for a scheduler that cares."""
