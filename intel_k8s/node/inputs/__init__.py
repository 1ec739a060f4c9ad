"""What the node reads. Each input keeps its newest value, wakes the queue, and calls no output."""
