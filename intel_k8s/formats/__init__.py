"""The text formats of Kubernetes and Go: quantities, durations, names and YAML."""
