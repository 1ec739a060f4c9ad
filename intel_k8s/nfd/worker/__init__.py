"""The NFD worker's work: discover in a loop, and publish as a NodeFeature or by gRPC."""
