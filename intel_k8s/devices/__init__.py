"""A module per device family: a host goes in, devices come out."""
