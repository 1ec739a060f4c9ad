"""Applying, waiting for and removing the manifests."""
