"""Fuzzes one target in this process: `python -m tests.fuzz.engine NAME [libFuzzer's arguments]`."""

import random
import re
import sys

import atheris

with atheris.instrument_imports(include=["intel_k8s", "tarfile"]):
    from tests.fuzz.targets import TARGETS

TOKEN = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|[\w./$-]+')
AWKWARD = [
    *b"null nil true 0 -1 0.5 1e308 1e999 .inf .nan [] {} [[]] [null]".split(),
    *rb'"" "-" "\u0000" "\ud800" "\xff" "("'.split(),
    *(b"%d" % number for number in (10**6, 2**31, 2**63 - 1, -(2**63), 2**64, 10**400)),
    *('"\u00b2"'.encode(), b'{"a": {}}', b"(list)", b"(dict)", b"9" * 4400, b'"%s"' % (b"9" * 4400)),
]


def main(name, *arguments):
    target = TARGETS[name]
    known = sorted({token for seed in target.seeds() for token in TOKEN.findall(seed)})

    def mutate(data, max_size, seed):
        """Changing bytes mostly breaks the syntax, so half of the time we swap a whole word or value."""
        chance = random.Random(seed)
        if chance.random() < 0.5 or not (tokens := list(TOKEN.finditer(data))):
            return atheris.Mutate(data, max_size)
        start, end = chance.choice(tokens).span()
        return (data[:start] + chance.choice(chance.choice([known, AWKWARD])) + data[end:])[:max_size]

    atheris.Setup([sys.argv[0], *arguments], target.run, custom_mutator=mutate)
    atheris.Fuzz()


main(*sys.argv[1:])
