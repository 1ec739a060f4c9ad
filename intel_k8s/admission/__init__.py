"""Pod mutations: a pod goes in, a JSON patch comes out."""
