"""Failures that we expect. The command line prints them as cause and fix; tracebacks are for our own bugs."""


class SetupError(Exception):
    """Something about the machine, the cluster or an input that the user can mend."""

    exit_code = 1
    transient = False  # whether trying again later may help

    def __init__(self, cause: str, *, fix: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix


class UsageError(SetupError):
    """The command line or an environment variable is wrong."""

    exit_code = 2
