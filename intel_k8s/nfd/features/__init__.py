"""What a machine has, as NFD's features and labels.

A source is a `Source` with one line in the table in `sources.py`. `discovery.Discovery` runs them.
"""
