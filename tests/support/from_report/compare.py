"""Tells what a replay does not reproduce."""
import json
from collections import Counter


def leaves(value, path=""):
    """(dotted path, value) for each plain value."""
    if isinstance(value, (dict, list)):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}.{key}" if path else str(key))
    else:
        yield path, value


def device_values(document):
    """By path. A library is taken without its folder, as a fake one lies elsewhere. The log's lines are
    redacted."""
    return {path: value.rpartition("/")[2] if path.endswith(".library") else value
            for path, value in leaves({key: document.get(key, []) for key in ("gpus", "nics")})
            if not path.endswith(".line")}


def show(values, path):
    return json.dumps(values[path]) if path in values else "nothing"


def findings(document):
    """Without their wording, which may change from release to release."""
    return Counter(f"{finding['severity']} {finding['code']} on "
                   f"{finding.get('gpu_id', finding.get('nic_id', 'the node'))}" for finding in document["findings"])


def differences(report, replay):
    wanted, got = device_values(report), device_values(replay)
    return [*(f"{path}: the report has {show(wanted, path)}, the replay {show(got, path)}"
              for path in {**wanted, **got} if show(wanted, path) != show(got, path)),
            *(f"only the report has the {finding}" for finding in findings(report) - findings(replay)),
            *(f"only the replay has the {finding}" for finding in findings(replay) - findings(report))]
