"""The long-running programs, and the runner that hosts several in one process."""
