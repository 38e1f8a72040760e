"""The page of fleet --format html: the file itself, and then each NAME.test.js in Chromium on the fleet NAME."""
import base64
import hashlib
import html.parser
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import fleets
from needs import need, need_tool

HERE = Path(__file__).parent


class Elements(html.parser.HTMLParser):
    """The tags of a page, and the text of its scripts and styles."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.code = [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_data(self, data):
        if self.cdata_elem:
            self.code.append(data)


@pytest.fixture
def page(tmp_path):
    def write(name, *options):
        fleets.write_page(name, tmp_path / "page.html", *options)
        return tmp_path / "page.html"
    return write


def test_ten_thousand_nodes_take_under_ten_megabytes(page):
    file = page("large")
    nodes = json.loads(Elements(file.read_text()).code[1])[:-1]
    assert len(nodes) == 10000
    assert [len({text for node in nodes for text in node[place]}) for place in (-2, -1)] == [80000, 80000]
    assert file.stat().st_size < 10_000_000


def test_no_document_adds_or_ends_an_element(page):
    assert Elements(page("hostile").read_text()).tags == Elements(page("empty").read_text()).tags


def test_the_policy_allows_only_the_pages_own_script_and_style(page):
    elements = Elements(page("empty").read_text())
    [policy] = [dict(attrs)["content"] for _, attrs in elements.tags if "http-equiv" in dict(attrs)]
    style, _, script = (base64.b64encode(hashlib.sha256(code.encode()).digest()).decode() for code in elements.code)
    assert policy.split("; ")[:3] == ["default-src 'none'", f"script-src 'sha256-{script}'",
                                      f"style-src 'sha256-{style}'"]


def test_every_script_is_embedded(page):
    text = page("empty").read_text()
    scripts = list((HERE.parents[1] / "src/report/page").glob("*.js"))
    assert scripts and [script.name for script in scripts if script.read_text() not in text] == []


def test_the_page_counts_the_nodes_that_where_leaves_out(page):
    *nodes, about = json.loads(Elements(page("showcase", "--where", "labels.rack=a02").read_text()).code[1])
    assert (len(nodes), about["unpicked_count"]) == (16, 96)


@pytest.mark.parametrize("script", sorted(HERE.glob("*.test.js")), ids=lambda script: script.name)
def test_in_chromium(page, script):
    node, chromium = need_tool("node"), need_tool(os.environ.get("CHROMIUM", "chromium"))
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    need(int(version[1:].split(".")[0]) >= 20, "Node.js 20 or later")
    need(Path(os.environ.get("NODE_PATH", ""), "playwright-core").is_dir(), "npm, and a run through make test-page")
    env = {**os.environ, "CHROMIUM": chromium, "PAGE": page(script.name.split(".")[0])}
    done = subprocess.run([node, "--test-reporter=tap", script], env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"(?m)^# pass [1-9]", done.stdout)
