"""A module per feature source: a host goes in, features and labels come out."""
