"""Four simulated nodes to follow docs/start.md with.

    cluster.py FOLDER               builds them, and puts gpuinv, ssh and simulate-repairs in FOLDER/bin
    cluster.py FOLDER --repaired    is what simulate-repairs runs
"""
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from machine import BUILD, TESTS, Machine
from server import Server

SICK_SLOT = "0000:2a:00.0"
FAULTS = {"gpu003": {"gpus": {SICK_SLOT: {"nvml": {"RemappedRows": [0, 9, 0, 1]}}}},
          "gpu004": {"driver_version": "580.65.06"}}
REPAIRS = {"gpu003": {"gpus": {SICK_SLOT: {"serial": "1650000054321", "uuid": "7d1e09c4-55b0-5a3e-9c11-0f6e2b8a4d73"}}}}
# A command that reads saved documents refuses the options that a simulated node needs.
GPUINV = """case " $* " in
" fleet "* | " history "* | " queue"* | " schema"* | *" --from"*) exec "$program" "$@" ;;
" baseline "*) case ${2--} in --validate* | --schema | [!-]*) exec "$program" "$@" ;; esac ;;
" diff "*) case ${3--} in -*) ;; *) exec "$program" "$@" ;; esac ;;
esac
exec "$folder/nodes/gpu001/gpuinv" "$@"
"""
SSH = """node=$1
shift
[ "${1-}" != sudo ] || shift
if [ "${1-}" != gpuinv ] || [ ! -x "$folder/nodes/$node/gpuinv" ]; then
    echo "ssh: this simulation runs only gpuinv, on gpu001 to gpu004" >&2
    exit 255
fi
shift
exec "$folder/nodes/$node/gpuinv" "$@"
"""


def build(folder, changes):
    for name in ("gpu001", "gpu002", "gpu003", "gpu004"):
        Machine({"like": "hgx-h100", "host": {"name": name}, **changes.get(name, {})}, folder / "nodes" / name)


def write_commands(folder):
    again = shlex.join(["env", f"BUILD={BUILD}", sys.executable, str(Path(__file__).resolve()), str(folder)])
    scripts = {"gpuinv": f"program={shlex.quote(str(BUILD / 'gpuinv'))}\n{GPUINV}", "ssh": SSH,
               "simulate-repairs": f"exec {again} --repaired\n",
               "with-receiver": f'exec {again} --receive "$1"\n',
               "gpuinv.fact": f"exec sh {shlex.quote(str(TESTS.parent / 'contrib/ansible/gpuinv.fact'))}\n"}
    (folder / "bin").mkdir(exist_ok=True)
    for name, script in scripts.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\nfolder={shlex.quote(str(folder))}\n{script}")
        (folder / "bin" / name).chmod(0o755)


if __name__ == "__main__":
    place = Path(sys.argv[1]).resolve()
    if sys.argv[2:] == ["--repaired"]:
        build(place, REPAIRS)
        # Documents are dated to the second.
        time.sleep(1)
        print("SIMULATED: gpu003 has a new card, and gpu004 a new driver")
    elif sys.argv[2:3] == ["--receive"]:
        with Server() as server:
            subprocess.run(sys.argv[3], shell=True, env={**os.environ, "CMDB": server.url, "no_proxy": "*"})
        for request in server.requests:
            print(f"SIMULATED: the receiver got {request.method} {request.path}, "
                  f"a document with {len(request.json['gpus'])} GPUs")
    else:
        build(place, FAULTS)
        write_commands(place)
