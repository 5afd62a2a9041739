"""Every text that is marked for translation. To list those that a catalogue lacks: python tests/messages.py de"""

import ast
import sys
import tomllib
from pathlib import Path

import jinja2
from babel.messages.pofile import read_po

ROOT = Path(__file__).parent.parent
KNOWN_ANSWERS = ROOT / "msa5" / "known_answers" / "known_answers.toml"


def marked():
    found = []
    for path in sorted((ROOT / "msa5").rglob("*.py")):
        calls = [node for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if isinstance(node, ast.Call)]
        found += [
            call.args[0].value
            for call in sorted(calls, key=lambda call: call.lineno)
            if getattr(call.func, "id", "") == "msg"
        ]
    for path in sorted((ROOT / "templates").rglob("*.html")):
        calls = jinja2.Environment().parse(path.read_text(encoding="utf-8")).find_all(jinja2.nodes.Call)
        found += [call.args[0].value for call in calls if getattr(call.node, "name", "") == "_"]
    found += [check["title"] for check in tomllib.loads(KNOWN_ANSWERS.read_text(encoding="utf-8"))["check"]]
    return list(dict.fromkeys(found))


def catalogue(code):
    translations = {}
    for path in sorted((ROOT / "msa5" / "text" / "locale" / code).glob("*.po")):
        with path.open("rb") as file:
            translations |= {entry.id: entry.string for entry in read_po(file) if entry.id}
    return translations


if __name__ == "__main__":
    known = catalogue(sys.argv[1])
    print(*(repr(text) for text in marked() if not known.get(text)), sep="\n")
