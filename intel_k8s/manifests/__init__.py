"""Kubernetes objects as data, for the operator, `install` and deploy/ alike."""
