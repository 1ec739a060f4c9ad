"""The command line: the command table, flag parsing and printing."""
