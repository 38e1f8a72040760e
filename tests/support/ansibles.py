"""The real Ansible, in each version that is tested."""
import os
import subprocess
import sys
from pathlib import Path

from machine import BUILD
from needs import need

FOLDERS = {"debian": Path("/usr/bin"), "newest": BUILD / "ansible/bin"}


class Ansible:
    def __init__(self, version, home):
        self.folder, self.home = FOLDERS[version], home
        need((self.folder / "ansible-playbook").exists(), f"Ansible in {self.folder}")

    def run(self, tool, *args, env=os.environ):
        """Runs the tool in the test's folder, with this machine as every host."""
        config = self.home / "ansible.cfg"
        config.write_text(f"[defaults]\nremote_tmp={self.home}/remote\ninterpreter_python={sys.executable}\n")
        return subprocess.run([self.folder / tool, "--connection", "local", *args], capture_output=True, text=True,
                              cwd=self.home, stdin=subprocess.DEVNULL, timeout=300,
                              env={**env, "HOME": str(self.home), "PWD": str(self.home), "LC_ALL": "C.UTF-8",
                                   "ANSIBLE_CONFIG": str(config)})

    def output(self, tool, *args, **options):
        """Standard output of a run that must succeed."""
        result = self.run(tool, *args, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout
