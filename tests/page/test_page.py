"""The page of fleet --format html: the file itself, and then each NAME.test.js in a browser on the fleet NAME."""
import base64
import hashlib
import html.parser
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

import documents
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


def data_of(text):
    return json.loads(Elements(text).code[1])[-1]


def expand(hosts):
    """Of a list of names that are n and a number."""
    ranges = re.findall(r"(\d+)(?:-(\d+))?", hosts)
    return {f"n{number}" for first, last in ranges for number in range(int(first), int(last or first) + 1)}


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


def test_where_leaves_that_racks_nodes_to_need_action(page):
    about = data_of(page("troubled", "--where", "labels.rack=a02").read_text())
    assert (about["total"], about["unpicked_count"], about["action"]["hosts"]) == (16, 98, "gpu021")
    assert [concern["needs_action"] for concern in about["concerns"] if concern["key"] == "missing"] == [False]


@pytest.mark.parametrize("seed, where", [(1, []), (2, []), (3, ["--where", "labels.rack=r1"])])
def test_every_count_and_host_list_is_the_command_lines(gpuinv, tmp_path, seed, where):
    words = ["fleet", tmp_path, "--expect-nodes", fleets.drawn(tmp_path, seed), *where]
    about, told = data_of(gpuinv(*words, "--format", "html").stdout), json.loads(gpuinv(*words, "--json").stdout)

    def same(who, *conditions):
        listed = gpuinv(*words, *conditions, "--format", "hostlist").stdout.strip()
        return (who["hosts"], who["count"]) == (listed, len(expand(listed)))

    assert (about["summary"], about["models"]) == (told["summary"], told["models"])
    concerns = {concern["key"]: concern for concern in about["concerns"]}
    for key, name in {"failing": "failing", "stale": "stale", "unverified": "unverified_nodes",
                      "missing": "missing_nodes",
                      "unexpected": "unexpected_nodes"}.items():
        names = {entry if isinstance(entry, str) else entry["node_id"] for entry in told[name]}
        for who in filter(None, [about["legend"].get(key), concerns.get(key, {}).get("who")]):
            assert (expand(who["hosts"]), who["count"]) == (names, len(names))
        assert (key in concerns) == bool(names)
    for key in concerns.keys() & {"failing", "worsening", "recurring", "warnings"}:
        assert all(same(case["who"], "--where", f"findings.code={case['title']}") for case in concerns[key]["cases"])
    assert same(concerns["lost"]["who"], "--where", "findings.code=gpu_missing")
    for chart in [chart for chart in about["charts"] if chart["title"] == "Driver"]:
        for bar in chart["bars"]:
            version = f"gpus.driver.version={bar['version']}" if "version" in bar else "gpus.state=no_driver"
            assert same(bar["who"], "--where", f"gpus.vendor={chart['subject']}", "--where", version)
    needy = [expand(concern["who"]["hosts"]) for concern in concerns.values() if concern["needs_action"]]
    assert expand(about["action"]["hosts"]) == set().union(*needy) and about["action"]["count"] <= about["total"]


def test_each_day_has_what_fleet_says_of_it(gpuinv, tmp_path):
    options = fleets.showcase(tmp_path)
    about = data_of(gpuinv("fleet", tmp_path, *options, "--format", "html").stdout)
    for days in 0, 1, 3, 17, 29:
        told = json.loads(gpuinv("fleet", tmp_path, *options, "--json", "--at", documents.hours_ago(24 * days)).stdout)
        assert about["days"][-1 - days].items() <= told["summary"].items()
    assert about["changes"] == gpuinv("history", tmp_path, "--since", "7d").stdout.splitlines() != []


@pytest.mark.parametrize("browser, script", [*(("chromium", script.name) for script in sorted(HERE.glob("*.test.js"))),
                                             ("firefox-esr", "mixed.test.js"), ("firefox-esr", "troubled.test.js")])
def test_in_a_browser(page, browser, script):
    node = need_tool("node")
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    need(int(version[1:].split(".")[0]) >= 20, "Node.js 20 or later")
    need(Path(os.environ.get("NODE_PATH", ""), "playwright-core").is_dir(), "npm, and a run through make test-page")
    need_tool("pdftotext")
    setting = "CHROMIUM" if browser == "chromium" else "FIREFOX"
    env = {**os.environ, "FIREFOX": "", setting: need_tool(os.environ.get(setting, browser)),
           "PAGE": page(script.split(".")[0])}
    done = subprocess.run([node, "--test-reporter=tap", HERE / script], env=env, capture_output=True, text=True,
                          timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"(?m)^# pass [1-9]", done.stdout)
