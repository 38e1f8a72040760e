"""Replays the kernel_log source."""
from datetime import datetime


def moment(xid):
    return int(datetime.strptime(xid["last_at"], "%Y-%m-%dT%H:%M:%S%z").timestamp())


def text(xid):
    if xid["kind"] == "sxid":
        mark = {True: "Fatal", False: "Non-fatal"}.get(xid.get("fatal"), "Some")
        return f"nvidia-nvswitch0: SXid (PCI:{xid['address']}): {xid['code']}, {mark}, some event"
    mark = {True: "Fatal", False: "Nonfatal"}.get(xid.get("fatal"), "Some")
    return f"NVRM: Xid (PCI:{xid['address'].removesuffix('.0')}): {xid['code']}, {mark} event"


def replay(draft, name, answers):
    xids = answers.get("attributes", {}).get("logged_xids", [])
    booted = min((moment(xid) for xid in xids if "last_at" in xid), default=None)
    if booted:
        draft.files["proc/stat"] = f"btime {booted}"
    draft.case["kernel_log"] = [{"text": text(xid), "times": xid["count"],
                                 **({"seconds": moment(xid) - booted} if "last_at" in xid else {})} for xid in xids]
    for error in answers["errors"]:
        draft.cannot_replay(name, error)
