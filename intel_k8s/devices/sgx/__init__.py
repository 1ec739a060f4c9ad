"""SGX, Software Guard Extensions."""
