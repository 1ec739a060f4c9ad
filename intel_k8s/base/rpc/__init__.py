"""What our gRPC servers share. `make stubs` generates the Python from the .proto file."""
