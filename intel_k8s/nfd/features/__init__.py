"""What a machine has, as NFD's features and labels.

A source is one module with a `SOURCE`, and one line in `sources.py`. `discovery.Discovery` runs them.
"""
