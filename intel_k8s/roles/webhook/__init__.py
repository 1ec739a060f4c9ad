"""The admission webhook: an HTTPS server around `intel_k8s.admission`, and its certificates."""
