"""What contrib/nginx/gpuinv.conf stores, and what it refuses."""
import base64
import json
import subprocess

import pytest

import documents

NAME = "20260131T080000Z.json"
STORED = f"/stored/{NAME}"
NEW = f"/new/{NAME}"


def basic(user, password):
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


def everything(nginx):
    return {path: path.is_file() and path.read_bytes() for path in nginx.folder.rglob("*") if path.name != "log"}


@pytest.fixture(scope="module", autouse=True)
def stocked(nginx):
    """One document, a file that is none, and a user for the node gpu1."""
    assert nginx.request("PUT", STORED, b"first")[0] == 201
    (nginx.archive / "stored" / "notes.txt").write_text("first")
    hashed = subprocess.run(["openssl", "passwd", "-6", "sesame"], check=True, capture_output=True, text=True).stdout
    with open(nginx.folder / "etc/gpuinv/users", "a") as users:
        users.write(f"gpu1:{hashed}fleet2:{hashed}")


def assert_changes_nothing(nginx, statuses, *request, **options):
    before = everything(nginx)
    status, body = nginx.request(*request, **options)
    assert status in statuses and b"first" not in body
    assert everything(nginx) == before


@pytest.mark.parametrize("path", [STORED, NEW, "/"])
@pytest.mark.parametrize("headers", [{"Authorization": None}, basic("fleet", "wrong"), basic("fleet", "")])
def test_nothing_is_told_or_stored_without_the_password(nginx, path, headers):
    assert_changes_nothing(nginx, [401], "PUT", path, headers=headers)


@pytest.mark.parametrize("path", [STORED, "/stored/", "/stored/notes.txt"])
@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "DELETE", "MOVE", "COPY", "MKCOL", "PROPFIND"])
def test_only_put_is_allowed(nginx, method, path):
    assert_changes_nothing(nginx, [405], method, path, None, {"Destination": NEW})


@pytest.mark.parametrize("path", [
    "/", f"/{NAME}", f"/a/b/{NAME}", f"//a/{NAME}", "/stored/notes.txt", f"{NEW}/", f"{NEW}.php", f"{NEW}?a=b",
    f"/.incoming/{NAME}", f"/%2Ehidden/{NAME}", f"/a%2Fb/{NAME}", f"/a%2fb/{NAME}", f"/a%5Cb/{NAME}", f"/a%0Ab/{NAME}",
    f"/a%2F..%2Fb/{NAME}", f"/a/../b/{NAME}", f"/%2E/{NAME}", f"/{'x' * 256}/{NAME}"], ids=lambda path: path[:40])
def test_path_outside_the_scheme_is_refused(nginx, path):
    assert_changes_nothing(nginx, [404], "PUT", path)


@pytest.mark.parametrize("node", ["..", "%2E%2E", "..%2Fetc", "%2e%2e%2fetc", "a%00"])
def test_path_above_the_archive_is_refused(nginx, node):
    assert_changes_nothing(nginx, [400], "PUT", f"/{node}/{NAME}")


@pytest.mark.parametrize("status, path, body, headers", [
    (200, STORED, b"second", {}), (400, NEW, b"", {}), (413, NEW, None, {"Content-Length": str(4 * 2**20 + 1)}),
    (400, NEW, b"", {"Content-Length": "00"}), (411, NEW, b"0\r\n\r\n", {"Transfer-Encoding": "chunked"}),
    (415, NEW, b"{}", {"Content-Encoding": "gzip"}), (415, NEW + ".gz", b"{}", {}),
    (415, NEW + ".gz", b"{}", {"Content-Encoding": "br"})])
def test_body_that_is_not_stored(nginx, status, path, body, headers):
    assert_changes_nothing(nginx, [status], "PUT", path, body, headers)


def test_a_node_s_user_writes_for_that_node_alone(nginx):
    for user, node in ("gpu1", "gpu10"), ("gpu1", "GPU1"), ("gpu1", "stored"), ("fleet2", "gpu1"):
        assert_changes_nothing(nginx, [403], "PUT", f"/{node}/{NAME}", headers=basic(user, "sesame"))
    assert nginx.request("PUT", f"/gpu1/{NAME}", headers=basic("gpu1", "sesame"))[0] == 201


def test_only_the_readers_group_can_read(nginx):
    found = [(path.stat().st_gid, path.stat().st_mode & 0o777)
             for path in (nginx.archive / "stored", nginx.archive / "stored" / NAME)]
    assert found == [(nginx.readers.gr_gid, 0o750), (nginx.readers.gr_gid, 0o640)]


@pytest.mark.parametrize("node_id, ending, more", [
    ("n1.example.com", ".json", []), ("rack 1:n\u00e9", ".json.gz", ["--gzip"]), ("50%2F", ".json.gz", ["--gzip"])])
def test_full_document_is_stored_under_its_node_s_id(nginx, gpuinv, tmp_path, node_id, ending, more):
    document = documents.frozen()
    documents.put(document, "host.id", node_id)
    result = gpuinv("--from", documents.save(tmp_path / "saved.json", document), *more, "--method", "PUT", "--post",
                    nginx.url + "/{node_id}/{collected_at}" + ending, "--cacert", nginx.certificate,
                    "--header", f"@{nginx.folder}/archive-header", env={"no_proxy": "*"})
    assert (result.returncode, result.stderr) == (0, "")
    [stored] = (nginx.archive / node_id).iterdir()
    assert json.loads(gpuinv("--json", "--from", stored).stdout)["sources"] == document["sources"]
