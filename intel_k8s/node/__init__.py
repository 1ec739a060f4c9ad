"""The process on a node: it keeps each family's devices current, and hands them to the kubelet."""
