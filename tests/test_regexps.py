"""No regexp of ours may take more than linear time, whatever text it meets.

Python's engine backtracks. Each regexp in the source is tried on texts that repeat a piece of something that
it matches and then go wrong. Users' own regexps run on RE2, and need no such test.
"""

import ast
import importlib
import random
import re
import signal
import time
from re import _parser

import pytest

from tests import REPOSITORY

SCANNING = {"search", "sub", "subn", "findall", "finditer", "split"}
ANCHORED = {"match", "fullmatch"}
ALPHABET = 'a0A \n.-_/"=,x\\{}[]'
# A linear regexp takes milliseconds on the long text, and a quadratic one many seconds, on any machine.
SHORT, LONG, LIMIT_CPU_SECONDS = 3_000, 300_000, 1
SUSPECT_CPU_SECONDS = 0.001


def regexps_in(path):
    """Yield the line, the regexp and whether it scans, for each one that the module can spell by itself."""
    module = importlib.import_module(".".join(path.relative_to(REPOSITORY).with_suffix("").parts))
    for call in ast.walk(ast.parse(path.read_text())):
        if not (isinstance(call, ast.Attribute | ast.Call) and (use := use_of(call))):
            continue
        expression, method = use
        try:
            found = eval(ast.unparse(expression), dict(vars(module)))
        except (NameError, AttributeError):  # it depends on a function's arguments
            continue
        if isinstance(found, re.Pattern):
            yield call.lineno, found, method in SCANNING


def use_of(node):
    """For `re.sub(text, …)` and `NAME.sub`, an expression that gives the compiled regexp, and the method."""
    target = node.func if isinstance(node, ast.Call) else node
    if not (isinstance(target, ast.Attribute) and target.attr in SCANNING | ANCHORED):
        return None
    if isinstance(node, ast.Call):
        if ast.unparse(target.value) != "re":
            return None
        flags = [each for each in node.keywords if each.arg == "flags"]
        return ast.Call(ast.Attribute(target.value, "compile"), node.args[:1], flags), target.attr
    compiled_here = isinstance(target.value, ast.Call) and ast.unparse(target.value.func) == "re.compile"
    return (target.value, target.attr) if compiled_here or isinstance(target.value, ast.Name) else None


def example(items, chance):
    """A text that the parsed regexp matches, but for its look-arounds."""
    text = ""
    for operation, value in items:
        match str(operation):
            case "LITERAL":
                text += chr(value)
            case "IN" | "ANY" | "NOT_LITERAL":
                one = re._compiler.compile(_parser.SubPattern(_parser.State(), [(operation, value)]))
                fitting = [each for each in ALPHABET if one.match(each)] or filter(
                    one.match, map(chr, range(256))
                )
                text += chance.choice(list(fitting) or "?")
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = value
                count = chance.randint(least, min(most, max(least, 2)))
                text += "".join(example(body, chance) for _ in range(count))
            case "BRANCH":
                text += example(chance.choice(value[1]), chance)
            case "SUBPATTERN":
                text += example(value[3], chance)
            case "ATOMIC_GROUP":
                text += example(value, chance)
    return text


def hard_texts(regexp):
    """Yield a start, and a piece to repeat after it."""
    source = regexp.pattern if isinstance(regexp.pattern, str) else regexp.pattern.decode("latin-1")
    chance, parsed = random.Random(1), _parser.parse(source, regexp.flags & re.VERBOSE)
    found = set()
    for text in {example(parsed, chance) for _ in range(12)}:
        for start in range(len(text)):
            ends = range(start + 1, min(start + 8, len(text)) + 1 if start else len(text) + 1)
            found |= {(text[:start], text[start:end]) for end in ends}
    return chance.sample(sorted(found), min(len(found), 600))


def cpu_seconds(use, text):
    def give_up(*_):
        raise TimeoutError

    handler, began = signal.signal(signal.SIGVTALRM, give_up), time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, LIMIT_CPU_SECONDS)
    try:
        use(text)
    except TimeoutError:
        return LIMIT_CPU_SECONDS
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    return time.process_time() - began


def slow_text(regexp, scans):
    def use(text):
        text = text if isinstance(regexp.pattern, str) else text.encode("latin-1")
        return regexp.findall(text) if scans else regexp.fullmatch(text)

    def text(length, start, piece):
        return f"{start}{piece * (length // len(piece))}\0\n\0"

    timed = []
    for parts in hard_texts(regexp):
        timed.append((seconds := cpu_seconds(use, text(SHORT, *parts)), parts))
        if seconds > 50 * SUSPECT_CPU_SECONDS:
            break
    for seconds, parts in sorted(timed, reverse=True)[:3]:
        if seconds > SUSPECT_CPU_SECONDS and cpu_seconds(use, text(LONG, *parts)) >= LIMIT_CPU_SECONDS:
            return parts
    return None


def test_every_regexp_takes_linear_time():
    paths = [path for path in (REPOSITORY / "intel_k8s").rglob("[!_]*.py") if "_pb2" not in path.name]
    places = {(regexp, scans): f"{path}:{line}" for path in paths for line, regexp, scans in regexps_in(path)}
    slow = [
        f"{place}: {regexp.pattern!r} is slow on {parts[0]!r} + {parts[1]!r} * n"
        for (regexp, scans), place in places.items()
        if (parts := slow_text(regexp, scans))
    ]
    assert len(places) > 60
    assert not slow, "\n".join(["bound the repeats, or use base.regexps.compile_regexp:", *slow])


@pytest.mark.parametrize(("pattern", "scans"), [(r"^(?:\{\{.*?\}\}[ \t]*)*?(\w+)", False), (r"\s+-", True)])
@pytest.mark.slow
def test_exponential_and_quadratic_regexps_are_found(pattern, scans):
    assert slow_text(re.compile(pattern), scans)
