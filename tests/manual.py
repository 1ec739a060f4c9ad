"""The manual's pages as data: their code blocks, links and commands."""

import re
import textwrap

from tests import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])

_BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")


def blocks(text):
    """Each code block's language and content."""
    return [(language, textwrap.dedent(content)) for language, content in _BLOCK.findall(text)]


def prose(text):
    return _BLOCK.sub("", text)


def section(text, heading):
    """From the second-level heading that starts with these words, up to the next one."""
    return re.search(rf"(?ms)^## {re.escape(heading)}.*?(?=^## |\Z)", text)[0]


def script(text, leave_out=()):
    """A shell script that does what a reader does: save each YAML block that names its file, run the rest."""
    lines = []
    for language, content in blocks(text):
        if language == "sh":
            lines += [line for line in content.splitlines() if not line.startswith(leave_out)]
        elif named := language == "yaml" and re.match(r"# (\S+\.yaml)\n", content):
            lines.append(f"cat > {named[1]} <<'END'\n{content}END")
    return "\n".join(lines)
