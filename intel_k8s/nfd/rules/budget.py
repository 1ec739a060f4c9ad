"""What one object's rules may cost. It is counted in steps, so every machine comes to the same verdict.

A step is one operation of a template, or about as much other work: a few microseconds.
"""

from dataclasses import dataclass

COMPILE_STEPS = 500_000
NODE_STEPS = 300_000

STEPS_PER_OUTPUT = 10  # it is judged, compared, recorded and sent
TESTS_PER_STEP = 16

OVER_COMPILE_BUDGET = (
    f"all of its rules are stopped: compiling them takes more than the budget of {COMPILE_STEPS:,} steps; "
    "use fewer or simpler regexps and templates, or split the object"
)
OVER_NODE_BUDGET = (
    f"all of its rules are stopped: for one node they take more than the budget of {NODE_STEPS:,} steps; "
    "shorten the templates' loops, or split the object"
)


class OverBudget(ValueError):
    pass


@dataclass(slots=True)
class Budget:
    limit: int
    message: str
    used: int = 0

    def spend(self, steps: int) -> None:
        self.used += steps
        if self.used > self.limit:
            raise OverBudget(self.message)


def compile_budget() -> Budget:
    return Budget(COMPILE_STEPS, OVER_COMPILE_BUDGET)


def node_budget() -> Budget:
    return Budget(NODE_STEPS, OVER_NODE_BUDGET)
