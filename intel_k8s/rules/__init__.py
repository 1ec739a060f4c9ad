"""NodeFeatureRule matching and templates."""
