"""Which of the usual protections a program was built without."""
import subprocess

SIGNS = {"position independence": " PIE", "read-only relocations": "GNU_RELRO", "immediate binding": "BIND_NOW",
         "stack protector": "__stack_chk_fail", "fortified calls": "printf_chk"}


def missing_protections(program):
    text = subprocess.run(["readelf", "--wide", "--dynamic", "--program-headers", "--dyn-syms", program],
                          capture_output=True, text=True, check=True).stdout
    stack_is_data = any("GNU_STACK" in line and " RW " in line for line in text.splitlines())
    return [name for name, sign in SIGNS.items() if sign not in text] + ["no-execute stack"] * (not stack_is_data)
