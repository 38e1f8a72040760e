"""Renews the generated parts of the manual, from keys.def and --help. With --check, it only compares."""
import re
import subprocess
import sys
from pathlib import Path

from machine import BUILD

ROOT = Path(__file__).resolve().parents[2]
OWNERS = {"root": "", "host": "host.", "gpu": "", "partition": "partitions."}


def keys():
    """Each row of keys.def, as its object, its path in the node or a GPU, its meaning and its text."""
    objects = re.findall(r"(?ms)^OBJECT\((\w+)\)\n(.*?)^END", (ROOT / "src/document/keys.def").read_text())
    return [(owner, OWNERS.get(owner, f"{owner}.") + name, re.search(r'"(.*?)"', row)[1], row)
            for owner, rows in objects for name, row in re.findall(r"(?m)^ +[A-Z]+\((\w+), (.*)", rows)]


def uses(macro):
    """The path, and the strings of that macro, in the order of the places."""
    found = [(int(use[1]), path, *re.findall(r'"(.*?)"', use[2])) for _, path, _, row in keys()
             if (use := re.search(rf'\b{macro}\((\d+)((?:, ".*?")*)\)', row))]
    return [each[1:] for each in sorted(found)]


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading]) + "|---|---|\n" + "".join(
        f"| `{name}` | {text} |\n" for name, text in rows)


def listed(names):
    return ", ".join(f"`{name}`" for name in names) + "\n"


def help_of(*command):
    return subprocess.check_output([BUILD / "gpuinv", *command, "--help"], text=True)


def paragraph(tag, text):
    text = text[0].upper() + text[1:] if text[0].isalpha() else text
    return f".TP\n.B {tag}\n\\&{text}.\n".replace("-", "\\-")


def commands():
    return re.findall(r"(?m)^  (gpuinv(?: \S+)+) +(.*)", help_of())


def options():
    sections = {}
    for command, _ in commands()[1:]:
        for heading, rows in re.findall(r"(?m)^([A-Z][\w ]+):\n((?: +-.*\n)+)", help_of(command.split()[1])):
            for tag, text in re.findall(r"(?m)^ +((?:-\w, )?--[a-z-]+(?: \S+)?) +(.*)", rows):
                sections.setdefault(heading, {}).setdefault(tag, text)
    return "".join(f".SS {heading}\n" + "".join(paragraph(*row) for row in rows.items())
                   for heading, rows in sorted(sections.items(), key=lambda section: section[0] == "General"))


PARTS = {
    "keys": lambda: table(["Key", "Meaning"], [(path, text) for owner, path, text, _ in keys() if owner == "root"]),
    "fingerprint": lambda: listed(sorted(path for path, in uses("FINGERPRINT"))),
    "columns": lambda: listed(name for _, name in uses("CSV")),
    "metrics": lambda: table(["Metric", "Value"], [(f"gpuinv_{name}", text) for _, name, text in uses("METRIC")]),
    "metric labels": lambda: listed(dict.fromkeys(name for _, name in uses("INFO_LABEL"))),
    "nfd": lambda: listed(name for _, name in uses("NFD")),
    "commands": lambda: "".join(paragraph(*command) for command in commands()),
    "options": options,
}


def renewed(text):
    return re.sub(r"(?ms)^(\S+ generated: ([\w ]+?)(?: -->)?\n).*?^(?=\S+ end\b)",
                  lambda part: part[1] + PARTS[part[2]](), text)


if __name__ == "__main__":
    for page in ROOT / "docs/reference.md", ROOT / "docs/gpuinv.1":
        if "--check" not in sys.argv:
            page.write_text(renewed(page.read_text()))
        elif renewed(page.read_text()) != page.read_text():
            sys.exit(f"{page.name} is stale; run make schema")
