"""The OCI hook that loads a function into an FPGA before a container starts."""
