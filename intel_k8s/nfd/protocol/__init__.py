"""The gRPC Labeler of NFD up to v0.16. `make stubs` generates the Python from the .proto file."""
