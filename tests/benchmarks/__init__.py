"""`make bench`. Each `bench_NAME.py` has a `measure()` that yields results."""
