"""--post against servers on loopback."""
import email.utils
import json
import os
import re
import socket
import subprocess
import time
from pathlib import Path

import pytest
import yaml

from delivery_fixtures import complaint, silent, with_defaults
from needs import need, need_tool
from server import Handler, Server, wait_for
from validate import checked

pytest_plugins = ["delivery_fixtures"]
TOKEN = "t0k/en-7f3a9c1e5b"


@pytest.fixture
def token(tmp_path):
    path = tmp_path / "token"
    path.write_text(TOKEN + "\n")
    return path


def test_the_document_arrives_whole(machine, server, tmp_path):
    assert silent(machine("hgx-h100").run("--post", server.url + "/in", "-o", tmp_path / "node.json"))
    request, = server.requests
    assert (request.method, request.path) == ("POST", "/in")
    assert checked(request.body.decode()) == checked((tmp_path / "node.json").read_text())
    assert request.headers["Content-Type"] == "application/json"
    assert re.fullmatch(r"gpuinv/\d+\.\d+\.\d+", request.headers["User-Agent"])
    assert re.fullmatch(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f-]{16}", request.headers["Idempotency-Key"])
    assert "Authorization" not in request.headers and "Expect" not in request.headers


def test_put_envelope_gzip_and_brief(machine, server):
    assert silent(machine("hgx-h100").run("--post", server.url, "--method", "put", "--envelope", 'e."v', "--gzip"))
    assert silent(machine("h100").run("--post", server.url, "--brief"))
    packed, brief = server.requests
    assert (packed.method, packed.headers["Content-Encoding"], list(packed.json)) == ("PUT", "gzip", ['e."v'])
    assert checked(json.dumps(packed.json['e."v']))["summary"]["gpu_count"] == 8
    assert "devices" not in brief.json["sources"]["pci"]


def test_a_named_format_is_sent_and_printed(node, server):
    result = node.run("--post", server.url, "--yaml")
    request, = server.requests
    assert (result.returncode, result.stdout) == (0, request.body.decode())
    assert request.headers["Content-Type"] == "application/yaml"
    assert yaml.safe_load(request.body)["host"]["id"] == "gpu001"


@pytest.mark.parametrize("node_id, sent", [("a/b c?d#é&", "a%2Fb%20c%3Fd%23%C3%A9%26"), ("..", "%2E%2E"),
                                           ("{hostname}", "%7Bhostname%7D"), ("n1.example", "n1.example")])
def test_placeholders_stay_text(node, server, node_id, sent):
    assert silent(node.run("--post", server.url + "/{hostname}/{node_id}?id={node_id}", "--node-id", node_id))
    assert server.requests[0].path == f"/gpu001/{sent}?id={sent}"


def test_headers_replace_by_name(node, server, tmp_path):
    (tmp_path / "headers").write_bytes(b"\xef\xbb\xbf# for Splunk\r\nAuthorization: Splunk abc\r\n\r\nX-Site: b\r\n")
    assert silent(node.run("--post", server.url, "--header", "x-site: a", "--header", f"@{tmp_path}/headers",
                           "--header", "content-type:text/x-gpu", "--header", "User-Agent:"))
    headers = server.requests[0].headers
    assert [headers.get_all(name) for name in ("Authorization", "X-Site", "Content-Type", "User-Agent")] == [
        ["Splunk abc"], ["b"], ["text/x-gpu"], None]


def test_a_token_from_a_file_a_credential_or_a_pipe(node, server, token):
    assert silent(node.run("--post", server.url, "--token-file", token))
    assert silent(node.run("--post", server.url, "--token-file", "token",
                           env={**os.environ, "CREDENTIALS_DIRECTORY": str(token.parent)}))
    assert silent(node.run("--post", server.url, "--token-file", "/dev/stdin", input=f"\ufeff{TOKEN}\r\n"))
    assert [request.headers["Authorization"] for request in server.requests] == [f"Bearer {TOKEN}"] * 3


@pytest.mark.parametrize("content", [b"\n", b"Bearer hunter2", b"hunter2\nX-Evil: 1", "hunter2".encode("utf-16-le")])
def test_a_bad_token_is_not_sent_or_shown(node, server, token, content):
    token.write_bytes(content)
    line = complaint(node.run("--post", server.url, "--token-file", token), 2)
    assert str(token) in line and "hunter2" not in line and not server.requests


def test_a_token_pipe_that_nobody_writes_ends_at_the_deadline(node, server, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    result = node.run("--post", server.url, "--token-file", tmp_path / "pipe", "--delivery-timeout", "0.2")
    assert "nothing came before the deadline" in complaint(result, 2)


@pytest.mark.parametrize("arguments, message", [
    (["--post", "file:///dev/null"], "must start with https:// or http://"),
    (["--post", "127.0.0.1/hunter2"], "must start with https:// or http://"),
    (["--post", "URL/{rack}/hunter2"], "unknown placeholder"),
    (["--post", "URL/a b"], "is a space"),
    (["--post", "http://?x"], "no host"),
    (["--post", "http://127.0.0.1:99999/"], "port"),
    (["--post", "http://a:hunter2@b@127.0.0.1:99999/"], "%40"),
    (["--post", "@/nonexistent/url"], "/nonexistent/url: No such file"),
    (["--post", "URL", "--method", "DELETE"], "none of POST, PUT and PATCH"),
    (["--post", "URL", "--header", "Bearer hunter2"], "'Name: value'"),
    (["--post", "URL", "--header", "X: hunter2\r\nY: 2"], "line break"),
    (["--post", "URL", "--header", "content-length: 1"], "cannot be set"),
    (["--post", "URL", "--header", "@/nonexistent/h"], "/nonexistent/h: No such file"),
    (["--post", "URL", "--token-file", "/nonexistent/t"], "/nonexistent/t: No such file"),
    (["--post", "URL", "--token-file", "/"], "Is a directory"),
    (["--post", "URL", "--cacert", "/nonexistent/ca"], "--cacert"),
    (["--post", "URL", "--key", "/dev/null"], "--key needs --cert"),
    (["--post", "URL", "--envelope", "event", "--yaml"], "wraps JSON"),
    (["--post", "URL", "--if-changed"], "needs --state-dir"),
    (["--post", "URL", "--dry-run", "--json"], "needs -o"),
    (["--gzip"], "need --post"),
    (["--dry-run"], "need --post URL or --netbox"),
])
def test_bad_usage_stops_before_any_driver_starts(machine, server, arguments, message):
    node = machine("h100")
    line = complaint(node.run(*(word.replace("URL", server.url) for word in arguments)), 2)
    assert message in line and "hunter2" not in line
    assert not server.requests and not node.loads("libcuda.so.1")


def test_a_dry_run_sends_and_keeps_nothing(node, server, tmp_path):
    result = node.run("--post", server.url + "/{node_id}", "--dry-run", "--state-dir", tmp_path / "state")
    assert (result.returncode, result.stdout) == (0, f"POST the document as json to {server.url}/gpu001\n")
    assert not server.requests and not (tmp_path / "state").exists()


def test_tls(node, tls, certificates, token):
    with Server(tls()) as server:
        assert silent(node.run("--post", server.url, "--cacert", certificates / "ca.pem", "--token-file", token))
    assert server.requests[0].headers["Authorization"] == f"Bearer {TOKEN}"


@pytest.mark.parametrize("name, authority", [("server", None), ("server", "other-ca"), ("misnamed", "ca")])
def test_a_wrong_certificate_gets_nothing_and_no_retry(node, tls, certificates, name, authority):
    trust = ["--cacert", certificates / f"{authority}.pem"] if authority else []
    with Server(tls(name)) as server:
        line = complaint(node.run("--post", server.url, *trust), 3)
    assert "certificate" in line and "tries" not in line and not server.requests


def test_mutual_tls(node, tls, certificates):
    with Server(tls(mutual=True)) as server:
        def run(*more):
            return node.run("--post", server.url, "--cacert", "ca.pem", "--retries", "0", *more, cwd=certificates)
        complaint(run(), 3)
        complaint(run("--cert", "other-ca.pem", "--key", "other-ca.key"), 3)
        subprocess.run([need_tool("openssl"), "pkey", "-in", "client.key", "-aes128", "-passout", "pass:word",
                        "-out", "locked.key"], cwd=certificates, check=True)
        assert "without a passphrase" in complaint(run("--cert", "client.pem", "--key", "locked.key"), 3)
        assert not server.requests
        assert silent(run("--cert", "client.pem", "--key", "client.key"))
    assert server.requests[0].certificate["subject"] == ((("commonName", "client"),),)


def test_429_and_503_then_success_with_one_key(node, server):
    server.answers = [(429, b"", {"Retry-After": "2"}), 503]
    assert silent(node.run("--post", server.url))
    assert silent(node.run("--post", server.url))
    first, second, third, other = server.requests
    assert len({(request.headers["Idempotency-Key"], request.body) for request in (first, second, third)}) == 1
    assert other.headers["Idempotency-Key"] != first.headers["Idempotency-Key"]
    assert second.time - first.time >= 2 and third.time - second.time >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_wait_beyond_the_deadline_is_not_begun(node, server, as_date):
    wait = email.utils.formatdate(time.time() + 3600, usegmt=True) if as_date else "9" * 30
    server.usual = (503, b"", {"Retry-After": wait})
    assert "no time for more" in complaint(node.run("--post", server.url, "--delivery-timeout", "30"), 3)
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [408, 500])
def test_retries_end(node, server, status):
    server.usual = (status, b"busy")
    assert f"HTTP {status}: busy (2 tries)" in complaint(node.run("--post", server.url, "--retries", "1"), 3)
    assert len(server.requests) == 2


@pytest.mark.parametrize("status", [400, 401, 404])
def test_a_refusal_is_final_and_the_file_is_still_written(node, server, tmp_path, status):
    server.usual = (status, b"no\r\n\x1b[2Jway\xff " + b"x" * 10**6)
    line = complaint(node.run("--post", server.url, "-o", tmp_path / "node.json"), 3)
    assert f"HTTP {status}: no \\x1b[2Jway\ufffd xxx" in line and len(line) < 500
    assert len(server.requests) == 1 and checked((tmp_path / "node.json").read_text())


def test_a_redirect_is_named_and_not_followed(node, server):
    server.usual = (302, b"", {"Location": "/login?ticket=hunter2"})
    line = complaint(node.run("--post", server.url + "/in"), 3)
    assert f"HTTP 302, a redirect to {server.url}/login," in line and len(server.requests) == 1


def test_a_stall_ends_at_the_deadline(node, server):
    server.usual = Handler.stall
    assert "timed out" in complaint(node.run("--post", server.url, "--delivery-timeout", "1"), 3)


def test_a_silent_handshake_ends_at_the_connect_timeout(node, direct):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = node.run("--post", f"https://127.0.0.1:{listener.getsockname()[1]}", "--connect-timeout", "0.3",
                          "--retries", "1")
    assert re.search(r"(?i)time(d )?out.*\(2 tries\)", complaint(result, 3))


def test_a_reset_in_either_body_is_retried(machine, server):
    def in_request(handler):
        handler.reset()
    in_request.reads = 1000

    def in_reply(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nhalf")
        handler.reset()
    server.answers = [in_request, in_reply]
    assert silent(machine("hgx-h100").run("--post", server.url))
    assert len(server.requests) == 3 and len({request.headers["Idempotency-Key"] for request in server.requests}) == 1
    assert server.accepted()[0]["summary"]["gpu_count"] == 8


@pytest.mark.parametrize("start, piece, pause, message", [
    (b"HTTP/1.1 200 OK\r\n\r\n", b"x" * 4096, 0, None),
    (b"HTTP/1.1 403 No\r\n\r\n", b"x" * 4096, 0, "HTTP 403: xxx"),
    (b"HTTP/1.1 200 OK\r\n", b"X: " + b"x" * 999 + b"\r\n", 0, "cannot deliver"),
    (b"HTTP/1.1 200 OK\r\n\r\n", b"x", 0.05, "timed out"),
], ids=["body", "refusal", "headers", "drip"])
def test_an_endless_reply_ends(node, server, start, piece, pause, message):
    def endless(handler):
        handler.wfile.write(start)
        while not server.released.wait(pause):
            handler.wfile.write(piece)
    server.usual = endless
    result = node.run("--post", server.url, "--retries", "0", "--delivery-timeout", "1" if pause else "100")
    assert message in complaint(result, 3) if message else silent(result)


def test_a_missing_libcurl_is_named_and_costs_only_the_delivery(machine, server, tmp_path):
    node = machine("cpu-only", env={"FAKE_MISSING": "libcurl.so.4"})
    assert "needs libcurl" in complaint(node.run("--post", server.url, "-o", tmp_path / "node.json"), 3)
    assert checked((tmp_path / "node.json").read_text())


@pytest.mark.parametrize("secret", [["--token-file", "token"], ["--header", "X-Api-Key: 1"], ["--header", "@headers"],
                                    ["--post", "http://a:b@cmdb.invalid/"], ["--post", "http://cmdb.invalid/?token=1"],
                                    ["--post", "http://127.0.0.1.invalid/", "--token-file", "token"]])
def test_credentials_cross_plain_http_only_when_allowed(node, server, token, secret):
    """The server on loopback is the proxy, so the names are never looked up."""
    (token.parent / "headers").write_text("X-Any: 1")

    def run(*more):
        return node.run(*with_defaults(["--post", "http://cmdb.invalid/"], secret), *more, cwd=token.parent,
                        env={**os.environ, "http_proxy": server.url})
    assert "--allow-http-token" in complaint(run(), 2) and not server.requests
    assert silent(run("--allow-http-token"))
    assert ".invalid/" in server.requests[0].path


def test_a_token_for_loopback_goes_past_the_proxy(node, server, token):
    with Server() as proxy:
        environment = {**os.environ, "http_proxy": proxy.url}
        assert silent(node.run("--post", server.url, "--token-file", token, env=environment))
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


def test_a_proxy_that_cannot_be_parsed_keeps_its_password(node, server):
    environment = {**os.environ, "http_proxy": "http://127.0.0.1:hunter2/x@127.0.0.1:99999"}
    line = complaint(node.run("--post", server.url, "--retries", "0", env=environment), 3)
    assert "proxy" in line and "hunter2" not in line


@pytest.mark.parametrize("answer", [(404, b"Cannot POST /hook/hunter2"), (301, b"", {"Location": "/hook/hunter2?x"})])
def test_a_secret_path_is_hidden_without_its_query_too(node, server, tmp_path, answer):
    server.usual = answer
    (tmp_path / "url").write_text(server.url + "/hook/hunter2?node={node_id}")
    line = complaint(node.run("--post", f"@{tmp_path}/url"), 3)
    assert "[hidden]" in line and "hunter2" not in line


@pytest.mark.parametrize("command", [[], ["push"]])
def test_a_header_without_its_quotes_is_not_repeated(node, server, command):
    line = complaint(node.run(*command, "--post", server.url, "--header", "Authorization:", "hunter2"), 2)
    assert "quotes" in line and "hunter2" not in line


def test_secrets_stay_out_of_messages_and_files(node, server, token, tmp_path):
    def echo(handler):
        told = [handler.path, handler.headers["Authorization"], handler.headers["X-Api-Key"]]
        handler.answer(401, json.dumps(told).replace("/en", "\\/en").encode())
    server.usual = echo
    (tmp_path / "url").write_text(server.url + "/hooks/hunter2path\n")
    state = ["--state-dir", tmp_path / "state", "-o", tmp_path / "state" / "node.json"]
    runs = [node.run(*state, *arguments) for arguments in (
        ["--post", server.url + "/a?sig=hunter2query", "--token-file", token, "--header", "X-Api-Key: hunter2header"],
        ["--post", server.url.replace("//", "//user:hunter2password@") + "/b"],
        ["--post", f"@{tmp_path}/url"])]
    assert [(run.returncode, run.stdout) for run in runs] == [(3, "")] * 3
    lines = [run.stderr for run in runs]
    assert [request.path for request in server.requests] == ["/a?sig=hunter2query", "/b", "/hooks/hunter2path"]
    basic = server.requests[1].headers["Authorization"].removeprefix("Basic ")
    kept = [path.read_text() for path in (tmp_path / "state").rglob("*") if path.is_file()]
    assert all("[hidden]" in line for line in lines) and len(kept) == 15
    assert not re.search(f"hunter2|7f3a9c1e5b|{basic}", "".join(lines + kept))


def memory_of(pid):
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            start, end = (int(edge, 16) for edge in line.split()[0].split("-"))
            if line.split()[1].startswith("rw"):
                memory.seek(start)
                yield memory.read(end - start)


@pytest.mark.plain
def test_a_worker_holds_no_secret(machine, server, tmp_path):
    node = machine("h100", cuda={"load": {"do": "hang"}})
    (tmp_path / "token").write_text("hunter2token")
    (tmp_path / "headers").write_text("X-From-File: hunter2file")
    (tmp_path / "config.yaml").write_text("token-file: token\nheader: '@headers'")
    url = server.url.replace("//", "//user:hunter2password@") + "/hunter2path?x=hunter2query"
    with subprocess.Popen([node.command, "push", "--config", tmp_path / "config.yaml", f"--post={url}",
                           "--header", "X-Plain: hunter2header"],
                          env={**os.environ, "https_proxy": "http://u:hunter2proxy@127.0.0.1:1",
                               "CMDB_TOKEN": "hunter2variable", "CUDA_SEEN": "by-the-worker"}) as run:
        worker, = wait_for(lambda: node.loads("libcuda.so.1"))
        try:
            held = b"".join([*memory_of(worker), Path(f"/proc/{worker}/environ").read_bytes()])
        except PermissionError:
            need(False, "leave to read a child's memory")
        finally:
            os.kill(worker, 9)
    assert b"by-the-worker" in held and not re.findall(rb"hunter2\w*", held)
    headers = server.requests[0].headers
    assert (run.returncode, headers["Authorization"], headers["X-From-File"], headers["X-Plain"]) == (
        0, "Bearer hunter2token", "hunter2file", "hunter2header")


@pytest.mark.plain
def test_an_icd_keeps_its_vendors_variables(machine):
    node = machine("h100", icds={"nvidia-opencl": {"load": {"do": "hang"}}})
    kept, dropped = ["NEOReadDebugKeys", "XAUTHORITY", "RUSTICL_ENABLE"], ["API_KEY", "CMDB_TOKEN", "https_proxy"]
    with subprocess.Popen([node.command, "--json"], stdout=subprocess.DEVNULL,
                          env={**os.environ, **dict.fromkeys(kept + dropped, "1")}):
        worker, = wait_for(lambda: node.loads("libnvidia-opencl.so.1"))
        variables = Path(f"/proc/{worker}/environ").read_text().split("\0")
        os.kill(worker, 9)
    assert [name for name in kept + dropped if f"{name}=1" in variables] == kept
