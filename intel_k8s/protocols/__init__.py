"""The gRPC protocols that we speak. `make stubs` generates the Python from the .proto files."""
