"""The kubelet's gRPC messages. `make stubs` generates the Python from the .proto files."""
