"""A real nginx on loopback, set up with the shipped config and the commands of its README."""
import contextlib
import grp
import http.client
import os
import pwd
import re
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path

import examples
from needs import need_tool
from server import wait_for

MAIN = """
daemon off;
user {user} {group};
pid {folder}/pid;
events {{}}
http {{
    access_log off;
    {temporaries}
    include {folder}/etc/conf.d/*.conf;
}}
"""


class Nginx:
    def __init__(self, folder):
        self.folder = folder
        self.archive = folder / "archive"
        self.certificate = folder / "etc/gpuinv/server.pem"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"https://127.0.0.1:{self.port}"
        is_root = os.geteuid() == 0
        self.worker = pwd.getpwnam("nobody") if is_root else pwd.getpwuid(os.geteuid())
        self.readers = grp.getgrnam("daemon") if is_root else grp.getgrgid(os.getegid())
        self.process = None

    def localize(self, text):
        ours = {"/usr/share/gpuinv": examples.ROOT / "contrib", "/srv/gpuinv": self.archive,
                "/etc/nginx": self.folder / "etc", "/etc/gpuinv": self.folder, "www-data": self.worker.pw_uid,
                "gpuadmin": self.readers.gr_gid, "listen 8443": f"listen 127.0.0.1:{self.port}",
                "https://archive.example.com:8443": self.url}
        return re.sub("|".join(map(re.escape, ours)), lambda found: str(ours[found[0]]), text)

    def set_up(self):
        folder = self.folder
        folder.chmod(0o755)
        for name in "etc", "etc/conf.d", "etc/gpuinv":
            (folder / name).mkdir()
            (folder / name).chmod(0o755)
        subprocess.run([need_tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                        "-nodes", "-days", "2", "-subj", "/CN=archive", "-addext", "subjectAltName=IP:127.0.0.1",
                        "-keyout", self.certificate.with_suffix(".key"), "-out", self.certificate],
                       check=True, capture_output=True)
        subprocess.run(["sh", "-ec", self.localize(examples.block("../contrib/nginx/README.md", "openssl passwd"))],
                       cwd=folder,
                       check=True, umask=0o022)
        self.authorization = (folder / "archive-header").read_text().strip().removeprefix("Authorization: ")
        site = folder / "etc/conf.d/gpuinv.conf"
        site.write_text(self.localize(site.read_text()))
        assert site.read_text().count("listen ") == site.read_text().count("listen 127.0.0.1:") == 1
        temporaries = " ".join(f"{kind}_temp_path {folder}/{kind};"
                               for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(MAIN.format(folder=folder, user=self.worker.pw_name, temporaries=temporaries,
                                                       group=grp.getgrgid(self.worker.pw_gid).gr_name))

    def is_listening(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen([need_tool("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e",
                                             "stderr"], stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        wait_for(self.is_listening)

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(60)

    def request(self, method, path, body=b"{}", headers=None):
        """The status and body of the answer. The path goes as it is. A header that is None is left out."""
        headers = {"Authorization": self.authorization, **(headers or {})}
        trust = ssl.create_default_context(cafile=self.certificate)
        with contextlib.closing(http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=trust)) as link:
            link.request(method, path, body, {name: value for name, value in headers.items() if value is not None})
            answer = link.getresponse()
            return answer.status, answer.read()


@contextlib.contextmanager
def running_nginx():
    need_tool("nginx")
    # The workers cannot see into pytest's folders.
    with tempfile.TemporaryDirectory(prefix="gpuinv-nginx-") as folder:
        server = Nginx(Path(folder))
        try:
            server.set_up()
            server.start()
            yield server
        finally:
            server.stop()
