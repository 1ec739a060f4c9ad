"""The EPC hook: prints the size of SGX's memory for NFD, or publishes it on the Node itself."""
