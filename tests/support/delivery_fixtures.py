"""Fixtures for the tests that send. A test file names this module in pytest_plugins. PYTEST_DONT_REWRITE"""
import json
import os
import shlex
import ssl
import subprocess

import pytest

from machine import BUILD, hide_real_config
from needs import need_tool
from server import Server


@pytest.fixture
def direct(monkeypatch):
    """Nothing goes to the caller's proxy, and none of the caller's credentials is found."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "CREDENTIALS_DIRECTORY":
            monkeypatch.delenv(name)


@pytest.fixture
def server(direct):
    with Server() as running:
        yield running


@pytest.fixture
def node(machine):
    """A machine that is quick to look at."""
    return machine("cpu-only")


def without_machine(*words):
    """The command for a run that collects nothing, and so takes no --sysroot."""
    return ["env", *(f"{name}={value}" for name, value in hide_real_config().items()),
            *shlex.split(os.environ.get("EMULATOR", "")), BUILD / "gpuinv", *words]


class Sender:
    """Runs a node whose label `step` stands for its hardware."""

    def __init__(self, node, server, state):
        self.node, self.server, self.state = node, server, state
        self.arguments = ["--post", server.url + "/in", "--state-dir", state, "--retries", "0"]

    def words(self, step, *more):
        return ["--label", f"step={step}", *with_defaults(self.arguments, more)]

    def run(self, step, *more, **options):
        return self.node.run(*self.words(step, *more), **options)

    def start(self, step, *more, **options):
        return subprocess.Popen([self.node.command, *self.words(step, *more)], **options)

    def queue(self, *words):
        return subprocess.run(without_machine("queue", "--state-dir", self.state, *words), capture_output=True,
                              text=True, timeout=120)

    def files(self, pattern):
        return sorted(self.state.glob("queue-1/*/" + pattern))

    def steps(self, pattern):
        return "".join(json.loads(path.read_text())["labels"]["step"] for path in self.files(pattern))

    def during_an_outage(self, steps, *more):
        usual, self.server.usual = self.server.usual, 503
        lines = [complaint(self.run(step, *more), 3) for step in steps]
        self.server.usual = usual
        return lines

    def delivered(self):
        return "".join(document["labels"]["step"] for document in self.server.accepted())

    def transform(self, program):
        """Every later run uses this program, which is text or bytes."""
        need_tool("jq")
        path = self.node.folder / "rows.jq"
        path.write_bytes(program.encode() if isinstance(program, str) else program)
        self.arguments = with_defaults(self.arguments, ["--transform", path])
        return path


@pytest.fixture
def sender(node, server, tmp_path):
    return Sender(node, server, tmp_path / "var" / "state")


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    """A folder with NAME.pem and NAME.key: two authorities, and what `ca` signed."""
    folder = tmp_path_factory.mktemp("certificates")

    def make(name, *more):
        subprocess.run([need_tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                        "-nodes", "-days", "2", "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem",
                        *more], cwd=folder, check=True, capture_output=True)
    make("ca")
    make("other-ca")
    for name, address in ("server", "IP:127.0.0.1"), ("misnamed", "DNS:other.invalid"), ("client", "DNS:node.invalid"):
        make(name, "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", f"subjectAltName={address}",
             "-addext", "basicConstraints=CA:FALSE")
    return folder


@pytest.fixture
def tls(direct, certificates):
    """tls(name) is a server's context with that certificate."""
    def context(name="server", mutual=False):
        made = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificates / "ca.pem")
        made.load_cert_chain(certificates / f"{name}.pem", certificates / f"{name}.key")
        made.verify_mode = ssl.CERT_REQUIRED if mutual else ssl.CERT_NONE
        return made
    return context


def with_defaults(defaults, more):
    """Pairs of an option and its value, but for those that are among the further arguments; and then those."""
    pairs = zip(defaults[::2], defaults[1::2])
    return [word for pair in pairs if pair[0] not in more for word in pair] + list(more)


def complaint(result, status):
    """The one line with which a run failed. A folder that cannot be written also keeps no memory, and says so."""
    lines = [line for line in result.stderr.splitlines(True) if not line.endswith("memory is not kept up to date\n")]
    assert (result.returncode, result.stdout, len(lines)) == (status, "", 1), result.stderr
    return lines[0]


def silent(result):
    return (result.returncode, result.stdout, result.stderr) == (0, "", "")
