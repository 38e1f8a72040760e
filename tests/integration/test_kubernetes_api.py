"""A real API server takes the manifest and the labels, and its controller makes the pods."""
import json

import pytest

import manifest
from server import wait_for

APPLY = "apply", "--validate=strict", "-f"


def test_the_daemonset_gets_a_pod_for_each_gpu_node_however_tainted(control_plane):
    gpus = {"nvidia.com/gpu.present": "true"}
    control_plane.create("node.k8s.io/v1", "RuntimeClass", "nvidia", handler="nvidia")
    control_plane.create("v1", "Node", "cpu")
    control_plane.create("v1", "Node", "well", gpus)
    control_plane.create("v1", "Node", "sick", gpus,
                         spec={"unschedulable": True, "taints": [{"key": "broken", "effect": "NoExecute"}]})
    control_plane.kubectl(*APPLY, manifest.FILE)

    def nodes():
        pods = json.loads(control_plane.kubectl("--namespace=gpuinv", "get", "pods", "--output=json"))["items"]
        return sorted(term["matchFields"][0]["values"][0] for pod in pods
                      for term in pod["spec"]["affinity"]["nodeAffinity"]
                      ["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"])
    wait_for(lambda: len(nodes()) >= 2)
    assert nodes() == ["sick", "well"]

    stricter = control_plane.attempt("label", "--dry-run=server", "--overwrite", "namespace/gpuinv",
                                     "pod-security.kubernetes.io/enforce=baseline")
    assert stricter.stderr.endswith("): hostPath volumes\n"), "nothing else needs the privileged level"


def test_in_nri_mode_a_pod_is_admitted_without_the_runtime_class(control_plane):
    control_plane.kubectl("delete", "--ignore-not-found", "runtimeclass/nvidia")
    control_plane.create("v1", "Node", "nri", {"nvidia.com/gpu.present": "true"})
    control_plane.kubectl("apply", "--validate=strict", "-k", manifest.FOLDER)

    def pods():
        found = json.loads(control_plane.kubectl("--namespace=gpuinv", "get", "pods", "--output=json"))["items"]
        return [pod for pod in found if "runtimeClassName" not in pod["spec"]]
    wait_for(pods)
    request = pods()[0]["metadata"]["annotations"][f"nvidia.cdi.k8s.io/container.{manifest.CONTAINER['name']}"]
    assert request == "management.nvidia.com/gpu=all"


def test_a_misspelt_field_would_be_noticed(control_plane):
    misspelt = manifest.FILE.read_text().replace("readOnlyRootFilesystem", "readOnlyRootFileSystem")
    result = control_plane.attempt(*APPLY, "-", input=misspelt)
    assert result.returncode == 1 and "unknown field" in result.stderr


@pytest.mark.parametrize("name", ["hgx-h100", "mi300x", "geforce-and-radeon", "hostile-strings"])
def test_a_node_can_carry_the_labels(control_plane, machine, name):
    labels = dict(line.split("=") for line in machine(name).run("--format", "nfd").stdout.splitlines())
    assert labels
    control_plane.create("v1", "Node", name, labels)
