"""A family that does not exist, and an example of the least that a family needs."""
