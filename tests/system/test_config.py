"""The config file and gpuinv push."""
import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

from delivery_fixtures import complaint, silent
from machine import TESTS
from needs import need, need_tool
from validate import checked

pytest_plugins = ["delivery_fixtures"]


@pytest.fixture
def config(tmp_path):
    def write(content):
        path = tmp_path / "etc" / "config.yaml"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ["--config", path]
    return write


PLAIN = "node-id: n1\nsource: [pci, nvml]\nbrief: true\nlabel:\n  rack: 007\n  row: no\n"


@pytest.mark.parametrize("content", [
    PLAIN,
    "\ufeff" + PLAIN.replace("\n", "\r\n"),
    PLAIN.encode("utf-16"),
    "---\n# a comment\n" + PLAIN.replace("\n", "  # another\n\n") + "...\n",
    "---\n" + PLAIN.replace("brief", "---\nbrief").rstrip(),
    "node_id: 'n1'\nsource: pci, nvml\nbrief: Yes\nlabels: [rack=007, row=no]\ngzip: off\nheader:\npost: null\n",
    "node-id: >\n  n1\nsource:\n- pci\n- NVML\nbrief: 'on'\nlabel:\n- rack: '007'\n- row=no\n",
    json.dumps({"node-id": "n1", "source": ["pci", "nvml"], "brief": True, "label": {"rack": "007", "row": "no"}}),
])
def test_yaml_as_people_type_it(node, config, content):
    result = node.run("push", *config(content), "-o", "-")
    document = checked(result.stdout)
    assert (document["host"]["id"], document["labels"], result.stderr) == ("n1", {"rack": "007", "row": "no"}, "")
    assert [name for name, source in document["sources"].items() if source["status"] != "skipped"] == ["pci", "nvml"]
    assert "devices" not in document["sources"]["pci"]


@pytest.mark.parametrize("value, named", [
    ("\u201cb12\u201d", "U+201C"), ("\u201eb12\u201c", "U+201E"), ("b12\u00a0# top", "U+00A0"),
    ("b12\u200b", "U+200B"), ("Z\u00fcrich \u6771\u4eac", None), ("'20\u00b0'", None),
])
def test_an_unquoted_sign_beyond_ascii_is_kept_and_named(node, config, value, named):
    result = node.run("push", *config(f"label:\n  rack: {value}\n"), "-o", "-")
    assert checked(result.stdout)["labels"] == {"rack": value.strip("'")}
    assert f":2: {named} is taken as part of the value" in result.stderr if named else result.stderr == ""


@pytest.mark.parametrize("content", ["", "\ufeff", "# post: http://127.0.0.1:1/\n", "---\n", "{}\n", "label:\n"])
def test_with_no_endpoint_the_timer_keeps_its_file_current(node, config, tmp_path, content):
    state = tmp_path / "lib" / "gpuinv"
    assert silent(node.run("push", *config(content), "-o", state / "node.json", "--state-dir", state))
    assert checked((state / "node.json").read_text()) and sorted(os.listdir(state)) == [
        ".memory.lock", "memory.json", "node.json"]
    assert "nowhere to deliver" in complaint(node.run("push", *config(content)), 2)


@pytest.mark.parametrize("content, message", [
    ("gzip: yes\ntimout: 5", ":2: unknown key 'timout'; did you mean timeout?"),
    ("token: hunter2", ":1: unknown key 'token'; did you mean token-file?"),
    ("Node_ID: x", "did you mean node-id?"),
    ("zzzzzz: 1", ":1: unknown key 'zzzzzz'; the keys are"),
    ("from: x", ":1: from goes on the command line"),
    ("\n\ntimeout: soon", ":3: timeout: 'soon' is not a time"),
    ("retries: -1", ":1: retries: '-1' is not a whole number"),
    ("gzip: maybe", ":1: gzip: the value must be true or false"),
    ("post:\ngzip: yes", ":1: post: the value is missing"),
    ("post: [a, b]", ":1: post: one value is expected"),
    ("node-id: {hostname}", ":1: node-id: one value is expected"),
    ("post: ftp://127.0.0.1/", ":1: post: the URL must start with"),
    ("source:\n- pci\n- rocm", ":1: source: 'rocm' is none of"),
    ("label:\n  a: b\n  c: {d: e}", ":3: label: one value is expected"),
    ("label: {a=b: c}", ":1: label: a name cannot hold '='"),
    ("label:\n  a: b\n  a: c", "'a' is repeated on line 3"),
    ("label:\nrack: b12", ":2: unknown key 'rack'"),
    ("node-id: a\ngzip: no\nnode_id: b", ":3: node-id is already set on line 1"),
    ("json: true\nformat: yaml", ":2: format: json is named already"),
    ("post=http://u:hunter2@127.0.0.1/", ":1: lines of 'key: value' are expected"),
    ("- gzip: true", ":1: lines of 'key: value' are expected"),
    ("label:\n\track: b12", ":2: not YAML"),
    ("gzip: yes\nheader: @file", ":2: not YAML"),
    ("gzip: yes\nnode-id: 'open\nbrief: no\n", ":2: not YAML"),
    ('node-id: "a\\0b"', "a NUL or a bad escape in a string on line 1"),
    ("timeout: \u201c5\u201d", "the line has U+201C, which is not ASCII"),
    ("node-id: n1\n\tbrief: yes", ":2: not YAML"),
    ("node-id:\u00a0n1", "the line has U+00A0"),
    ("label:\n\u00a0\u00a0rack: b12", "the line has U+00A0"),
    (b"gzip: yes\n# caf\xe9 \n", ":2: invalid trailing UTF-8 octet; save the file as plain UTF-8"),
    pytest.param("label: " + "[" * 100000, "nested more than 64 levels", id="deep"),
    ("header:\n  Authorization: Bearer hunter2", ":2: header: the config file holds no secret"),
    ("post: http://user:hunter2@127.0.0.1:1/", ":1: post: the config file holds no secret"),
    ("post: http://127.0.0.1:1/?a=b&api_key=hunter2", ":1: post: the config file holds no secret"),
])
def test_a_mistake_gets_file_line_and_cause(node, config, content, message):
    for command in ["push"], ["--json"]:
        line = complaint(node.run(*command, *config(content)), 2)
        assert re.search(r"config\.yaml:\d+: |config\.yaml: .* (line \d|deep)", line) and message in line
        assert "hunter2" not in line


def test_only_push_delivers(machine, server, config, tmp_path):
    node = machine("h100")
    given = config(f"post: {server.url}\noutput: out.yaml\nformat: yaml\nstrict: yes\nexpect-gpus: 2\nnode-id: n1")
    result = node.run("--json", *given)
    assert result.returncode == 0 and checked(result.stdout)["host"]["id"] == "n1"
    assert len(checked(result.stdout)["findings"]) == 1
    assert not server.requests and not (tmp_path / "etc" / "out.yaml").exists()
    complaint(node.run("push", *given), 1)
    assert (tmp_path / "etc" / "out.yaml").read_bytes() == server.requests[0].body
    assert yaml.safe_load(server.requests[0].body)["host"]["id"] == "n1"


def test_flags_win_and_labels_and_headers_merge(node, server, config, tmp_path):
    (tmp_path / "token").write_text("from-flag")
    given = config(f"post: {server.url}/file\nnode-id: file\nlabel: {{a: file, b: file}}\n"
                   "header: [X-A: file, 'X-B: file', '@auth']")
    (tmp_path / "etc" / "auth").write_text("Authorization: Splunk from-file")
    assert silent(node.run("--post", server.url + "/flag", "push", "--node-id", "flag", "--label", "b=flag",
                           "--header", "x-b: flag", "--token-file", tmp_path / "token", *given))
    request, = server.requests
    assert (request.path, request.json["host"]["id"]) == ("/flag", "flag")
    assert request.json["labels"] == {"a": "file", "b": "flag"}
    assert [request.headers.get_all(name) for name in ("X-A", "X-B", "Authorization")] == [
        ["file"], ["flag"], ["Bearer from-flag"]]


def test_the_timers_file_is_json_whatever_the_config_says(node, server, config, tmp_path):
    timer = ["-o", tmp_path / "node.json", "--state-dir", tmp_path / "state"]
    assert silent(node.run("push", *config(f"post: {server.url}\nformat: yaml\nstate-dir: other"), *timer))
    assert checked((tmp_path / "node.json").read_text()) and os.listdir(tmp_path / "etc") == ["config.yaml"]
    assert server.requests[0].headers["Content-Type"] == "application/yaml"
    assert "mine.yaml is not written" in complaint(node.run("push", *config("output: mine.yaml\nyaml: yes"), *timer), 0)
    assert checked((tmp_path / "node.json").read_text())
    assert silent(node.run("push", *config(f"output: {tmp_path}/node.json\nyaml: yes"), *timer))
    assert checked((tmp_path / "node.json").read_text())


def test_one_destinations_missing_token_does_not_stop_the_other(node, server, config):
    given = config(f"post: {server.url}\nnetbox: {server.url}\nnetbox-token-file: missing")
    assert "missing: No such file" in complaint(node.run("push", *given), 2) and len(server.accepted()) == 1


def test_check_finds_keys_that_do_not_go_together_and_does_nothing_else(machine, server, config, tmp_path):
    node = machine("h100")
    timer = ["push", "--check", "-o", tmp_path / "state/node.json", "--state-dir", tmp_path / "state"]
    assert "needs --netbox-token-file" in complaint(node.run(*timer, *config(f"netbox: {server.url}")), 2)
    assert "wraps JSON" in complaint(node.run(*timer, *config(f"post: {server.url}\nformat: csv\nenvelope: e")), 2)
    assert "check" in complaint(node.run(*timer, *config("check: yes")), 2)
    assert silent(node.run(*timer, *config(f"post: {server.url}\ntoken-file: from-systemd\nif-changed: yes")))
    assert not (server.requests or node.loads("libcuda.so.1") or (tmp_path / "state").exists())


def test_a_credential_comes_before_the_file_beside_the_config(node, server, config, tmp_path):
    given = config(f"post: {server.url}\ntoken-file: token")
    (tmp_path / "etc" / "token").write_text("beside\n")
    (tmp_path / "token").write_text("credential")
    assert silent(node.run("push", *given))
    assert silent(node.run("push", *given, env={**os.environ, "CREDENTIALS_DIRECTORY": str(tmp_path)}))
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer beside", "Bearer credential"]


def test_only_push_needs_the_token(node, server, config):
    given = config(f"post: {server.url}\ntoken-file: /nonexistent/token")
    assert checked(node.run("--json", *given).stdout)
    assert "/nonexistent/token" in complaint(node.run("push", *given), 2)


def test_collection_keys_leave_a_saved_document_as_it_is(node, gpuinv, server, config, tmp_path):
    assert silent(node.run("-o", tmp_path / "saved.json"))
    given = config(f"post: {server.url}\nnode-id: central\nlabel: [a=b]\nsource: pci")
    assert silent(gpuinv("push", "--from", tmp_path / "saved.json", *given))
    assert server.accepted() == [checked((tmp_path / "saved.json").read_text())]


def test_a_named_file_must_be_there(node, config):
    assert "/nonexistent.yaml: No such file" in complaint(node.run("--config", "/nonexistent.yaml"), 2)
    assert "too large" in complaint(node.run("--config", "/dev/zero"), 2)
    assert "does not go with" in complaint(node.run(*config(""), "--no-config"), 2)
    assert node.run("--help", *config("broken")).returncode == 0


def test_the_default_file(machine, tmp_path):
    """In a mount namespace, where /etc is a folder of the test's."""
    node = machine("cpu-only", env={"FAKE_ABSENT": ""})
    path = tmp_path / "etc" / "gpuinv" / "config.yaml"
    path.parent.mkdir(parents=True)
    path.write_text("node-id: from-etc")

    def run(*words):
        script = f"mount --bind {shlex.quote(str(tmp_path))}/etc /etc && exec setpriv --bounding-set=-all \"$@\""
        return subprocess.run([need_tool("unshare"), "-rm", "sh", "-c", script, "sh", *words], capture_output=True,
                              text=True)
    need(run("true").returncode == 0, "user namespaces")
    assert checked(run(node.command, "--json").stdout)["host"]["id"] == "from-etc"
    assert checked(run(node.command, "--json", "--no-config").stdout)["host"]["id"] == "gpu001"
    path.chmod(0)
    result = run(node.command, "--json")
    assert checked(result.stdout)["host"]["id"] == "gpu001" and "going on without it" in result.stderr
    assert run(node.command, "check").returncode == 4
    assert "Permission denied" in complaint(run(node.command, "push", "-o", "-"), 2)


@pytest.mark.parametrize("page", ["install", "delivery", "cmdb"])
def test_the_examples_in_the_docs_are_valid(node, config, page):
    examples = re.findall(r"```yaml\n(.*?)```", (TESTS.parent / "docs" / f"{page}.md").read_text(), re.DOTALL)
    examples = [text for text in examples if "ansible" not in text and "hosts:" not in text]
    assert examples
    for example in examples:
        assert checked(node.run("--json", *config(example)).stdout)
