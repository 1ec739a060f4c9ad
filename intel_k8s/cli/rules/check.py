"""`intel-k8s rules check`"""

from intel_k8s.base.errors import SetupError
from intel_k8s.base.prose import counted
from intel_k8s.cli.printing import print_json
from intel_k8s.cli.rules.common import RuleSettings, print_problem, problem_json
from intel_k8s.nfd.rules import intel
from intel_k8s.nfd.rules.check import check, unconditional
from intel_k8s.nfd.rules.compiler import compile_objects, object_name
from intel_k8s.nfd.rules.conflicts import possible_conflicts
from intel_k8s.nfd.rules.files import RuleFiles
from intel_k8s.nfd.rules.model import RUNS_FIRST, Origin, Problem, is_shipped

Settings = RuleSettings


def run(settings: Settings) -> int:
    files = RuleFiles()
    unreadable, errors, warnings = [], [], []
    for path in settings.file:
        try:
            files.read(path)
        except SetupError as error:
            unreadable.append(Problem(Origin(path, file=path), f"{error.cause}; {error.fix}"))
    for rules in files.sets():
        found = check(rules, settings.policy(), in_worker=rules is files.worker)
        errors += found[0]
        warnings += [*found[1], *unconditional(rules)]
    warnings += [*files.warnings, *_conflicts(files)]
    count = files.count()

    def position(problem: Problem) -> tuple[int, int]:
        return settings.file.index(problem.origin.file), problem.origin.line or 0

    if settings.output == "json":
        print_json(
            {
                "rules": count,
                "errors": [problem_json(problem) for problem in sorted(unreadable + errors, key=position)],
                "warnings": [problem_json(problem) for problem in sorted(warnings, key=position)],
            }
        )
    else:
        for problem in unreadable:  # the message names the file already
            print_problem("error", Problem(Origin(""), problem.message))
        findings = [("error", problem) for problem in errors] + [("warning", problem) for problem in warnings]
        for severity, problem in sorted(findings, key=lambda finding: position(finding[1])):
            print_problem(severity, problem)
        totals = {"rule": count, "error": len(unreadable + errors), "warning": len(warnings)}
        print(", ".join(counted(total, noun) for noun, total in totals.items()))
    return 1 if unreadable or errors else 0


def _conflicts(files: RuleFiles) -> list[Problem]:
    """Warn of rules that override another of the files', or one of those that an install has."""
    given = {name.removeprefix(RUNS_FIRST) for name, _ in files.objects}
    ours = compile_objects(each for each in intel.rule_objects() if object_name(each) not in given)
    rules = (ours + files.worker + files.master).rules
    found = possible_conflicts(sorted(rules, key=lambda rule: not is_shipped(rule.origin.source)))
    return [Problem(each.winner, f"where both match, {each.message}") for each in found if each.winner.file]
