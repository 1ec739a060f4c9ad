"""Every function that a template may call."""

from intel_k8s.gotemplate import arithmetic, containers, semver, standard, strings

FUNCTIONS = (
    standard.FUNCTIONS | strings.FUNCTIONS | arithmetic.FUNCTIONS | containers.FUNCTIONS | semver.FUNCTIONS
)

_OTHER_NAMES = {"trimall": "trimAll", "tuple": "list", "push": "append", "biggest": "max"}
FUNCTIONS |= {other: FUNCTIONS[name] for other, name in _OTHER_NAMES.items()}

# Sprig's `must` forms return the error at which the plain forms panic. Either way the template fails.
_WITH_MUST = (
    "regexMatch regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit first last rest "
    "initial append push prepend reverse uniq without has compact chunk slice merge mergeOverwrite deepCopy "
    "toJson toPrettyJson toRawJson"
)
FUNCTIONS |= {f"must{name[0].upper()}{name[1:]}": FUNCTIONS[name] for name in _WITH_MUST.split()}
