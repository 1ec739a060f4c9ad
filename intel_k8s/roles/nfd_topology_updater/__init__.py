"""The NFD topology updater: publishes what each NUMA node of this node has left."""
