"""The examples and lists in the README and docs are true."""
import os
import re
import subprocess

import pytest

from machine import TESTS
from needs import need_tool

pytestmark = pytest.mark.plain
ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [pytest.param(name, *example.split("\n", 1), id=f"{page.name}: {example.splitlines()[0][:40]}")
            for page in PAGES
            for name, block in re.findall(r"<!-- machine: (\S+) -->\n```console\n(.*?)```", page.read_text(), re.S)
            for example in re.split(r"^\$ ", block, flags=re.M)[1:]]


@pytest.mark.parametrize("name, command, expected", EXAMPLES)
def test_an_example_prints_what_it_shows(machine, name, command, expected):
    need_tool("jq")
    env = {**os.environ, "PATH": f"{machine(name).folder}:{os.environ['PATH']}"}
    assert subprocess.run(["sh", "-c", command], env=env, capture_output=True, text=True).stdout == expected


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page():
    assert set(re.findall(r"docs/\w+\.md", PAGES[0].read_text())) == {f"docs/{page.name}" for page in PAGES[1:]}


def test_every_finding_is_documented_with_its_severity():
    found = re.findall(r"_CHECK\((\w+), SEVERITY_(\w+)", (ROOT / "src/checks/list.def").read_text())
    documented = re.findall(r"^\| `(\w+)` \| (error|warning) ", (ROOT / "docs/findings.md").read_text(), re.M)
    assert documented and {(code, severity.lower()) for code, severity in found} == set(documented)


def test_the_fingerprints_facts_are_documented():
    keys = re.findall(r"^ +\w+\((\w+), .*FINGERPRINT", (ROOT / "src/document/keys.def").read_text(), re.M)
    table = (ROOT / "docs/document.md").read_text().split("| Of | Facts |")[1].split("\n\n")[0]
    documented = {path.split(".")[-1] for path in re.findall(r"`(.+?)`", table)}
    assert set(keys) == documented - {"error", "settings"}
