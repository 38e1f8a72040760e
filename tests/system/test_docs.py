"""The examples and lists in the README and docs are true."""
import os
import re
import subprocess
import sys

import pytest

from machine import TESTS
from needs import need_tool

pytestmark = pytest.mark.plain
ROOT = TESTS.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = [pytest.param(name, block, id=f"{page.name}: {block[:40]}") for page in PAGES
            for name, block in re.findall(r"<!-- machine: (\S+) -->\n```console\n(.*?)```", page.read_text(), re.S)]


@pytest.mark.parametrize("name, block", EXAMPLES)
def test_an_example_prints_what_it_shows(machine, tmp_path, name, block):
    need_tool("jq")
    env = {**os.environ, "PATH": f"{machine(name).folder}:{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, expected = example.split("\n", 1)
        result = subprocess.run(["sh", "-c", command], env=env, cwd=tmp_path, capture_output=True, text=True)
        assert result.stdout == expected


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("contrib/*/README.md"))],
                         ids=lambda page: str(page.relative_to(ROOT)))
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
    documented = re.findall(r"^\| `(\w+)` \| (error|warning) ", (ROOT / "docs/health.md").read_text(), re.M)
    assert documented and {(code, severity.lower()) for code, severity in found} == set(documented)


def test_the_generated_parts_are_fresh():
    assert subprocess.run([sys.executable, TESTS / "support/manual.py", "--check"]).returncode == 0
