"""`make fuzz`. The tests here run each target on its seeds, and need no fuzzer."""
