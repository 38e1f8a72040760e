"""The units, and the drop-ins that the manual gives, ask of RHEL 8's systemd only what it knows or may ignore."""
import re

from examples import ROOT

# Each is in src/core/load-fragment-gperf.gperf.m4 of systemd 239. Look a new one up there before you add it.
KNOWN = set("""
    AccuracySec After CapabilityBoundingSet ConditionPathExists Description Documentation Environment ExecStart
    ExecStartPre ExecStopPost InaccessiblePaths LockPersonality NoNewPrivileges OOMScoreAdjust OnBootSec OnCalendar
    PrivateMounts PrivateTmp ProtectControlGroups ProtectHome ProtectKernelModules ProtectKernelTunables ProtectSystem
    RandomizedDelaySec ReadWritePaths RestrictAddressFamilies RestrictNamespaces RestrictRealtime StateDirectory
    StateDirectoryMode SuccessExitStatus SupplementaryGroups SystemCallArchitectures SystemCallErrorNumber
    SystemCallFilter TimeoutStartSec TimeoutStopSec Type UMask WantedBy Wants
""".split())
# Without these the sandbox is a little wider, and the delay changes from run to run. RHEL 8.10 has the last one.
HARMLESS = {"FixedRandomDelay", "ProtectHostname", "RestrictSUIDSGID"}
UNITS = [ROOT / "contrib/systemd" / name for name in ("gpuinv.service", "gpuinv.timer")]


def directives(text):
    return set(re.findall(r"(?m)^ *([A-Z]\w+)=", text))


def test_the_units():
    assert {name for unit in UNITS for name in directives(unit.read_text())} - KNOWN == HARMLESS


def test_the_drop_ins_of_the_manual_and_the_role():
    found = set()
    for file in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "contrib/ansible").rglob("*.yml")):
        text = file.read_text()
        for section in re.findall(r"(?m)^ *\[(?:Unit|Service|Timer|Install)]\n((?:.+\n)+)", text):
            found |= directives(section)
        if file.name == "install.md":
            found |= set(re.findall(r"`([A-Z][a-z]\w+)=", text))
    assert found - KNOWN - HARMLESS == {"LoadCredential"}


def test_the_manual_names_what_is_ignored():
    paragraphs = (ROOT / "docs/install.md").read_text().split("\n\n")
    assert any(all(name in text for name in ("239", *HARMLESS, "LoadCredential")) for text in paragraphs)
