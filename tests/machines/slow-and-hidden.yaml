# Drivers that are slow, stuck, or not where the loader looks.

starts-wait-for-each-other:
  about: >-
    As without persistence mode, and faster. Each start takes a second and waits for the others, and each GPU takes
    longer than the others would wait for it where starts are cheap.
  like: four-of-a-board-in-a-guest
  nvml: {nvmlInit_v2: {do: queue}}
  each: {nvlinks: {down: []}}
  gpus: {"0000:18:00.0": {nvml: {Brand: {do: slower, value: 14}}}}
  args: [--timeout, "14"]
  expect: {complete: true, findings: [], summary.states.ready: 4}

eight-gpus-take-three-seconds-each:
  like: hgx-h100
  each: {nvml: {Brand: {do: slower, value: 14}}}
  args: [--timeout, "20"]
  expect: {complete: true, findings: [], summary.states.ready: 8}

no-gpu-answers-within-a-short-timeout:
  like: eight-gpus-take-three-seconds-each
  args: [--timeout, "2", --strict]
  exit: 4
  expect: {summary.states.lost: 0, findings.0.code: health_unverified, findings.0.message: ~slow}

time-runs-out-on-a-slow-node:
  about: The GPU that is cut off has had longer than a stall, but no longer than the others took.
  like: hgx-h100
  nvml: {nvmlInit_v2: {do: queue}}
  each: {nvml: {Brand: {do: slow, value: 14}, BoardId: {do: slow, value: 6}}}
  args: [--timeout, "4", --strict]
  exit: 4
  expect: {complete: false, summary.states.lost: 0, findings.0.code: health_unverified, findings.0.message: ~slow}

one-hangs-on-a-slow-node:
  like: starts-wait-for-each-other
  gpus: {"0000:18:00.0": {nvml: {Brand: {do: hang}}}}
  args: [--timeout, "8"]
  # Beside 1.0, the starts of both programs wait for each other.
  expect: {gpus.*.state: [lost, ready, ready, ready], gpus.*.links.#: [0, 18, 18, 18]}

stuck-since-an-earlier-run:
  about: The worker was killed, and sleeps in the kernel. Any driver of NVIDIA's that is loaded here would crash.
  like: h100
  devices: {"0000:c1:00.0": {card: mi300x}}
  cuda: {load: {do: crash}}
  nvml: {load: {do: crash}}
  icds: {nvidia-opencl: {load: {do: crash}}}
  files:
    proc/uptime: 7200.00 1.00
    proc/4242/comm: gpuinv:nvidia
    proc/4242/stat: "4242 (gpuinv:nvidia) D 1 4242 0 0 -1 4194560 0 0 0 0 0 0 0 0 20 0 1 0 360000 0 0 0 0 0 0 0 0 256 0 0 0"
  expect:
    findings.*.code: [driver_hung, health_unverified]
    findings.0.message: ~process 4242
    sources.*.errors.*.kind: [hung, hung, hung, hung]
    sources.*.status: {pci: ok, opencl: partial, cuda: failed, nvml: failed, amdgpu: ok}
    gpus.*.state: [unknown, ready]

other-workers-that-are-not-stuck:
  about: One is at work for a long run, one has only just been killed, and one is a zombie that nobody reaps.
  like: h100
  files:
    proc/uptime: 7200.00 1.00
    proc/11/comm: gpuinv:nvidia
    proc/11/stat: "11 (gpuinv:nvidia) D 10 11 0 0 -1 4194560 0 0 0 0 0 0 0 0 20 0 1 0 360000 0 0 0 0 0 0 0 0 0 0 0 0"
    proc/12/comm: gpuinv:nvidia
    proc/12/stat: "12 (gpuinv:nvidia) D 1 12 0 0 -1 4194564 0 0 0 0 0 0 0 0 20 0 1 0 713900 0 0 0 0 0 0 0 0 256 0 0 0"
    proc/13/comm: gpuinv:nvidia
    proc/13/stat: "13 (gpuinv:nvidia) Z 1 13 0 0 -1 4194564 0 0 0 0 0 0 0 0 20 0 1 0 360000 0 0 0 0 0 0 0 0 0 0 0 0"
  expect: {complete: true, findings: []}

gpu-operator:
  like: h100
  driver_folder: run/nvidia/driver/usr/lib64
  env: {FAKE_RUN: "{folder}/root/run"}
  same_digest_as: h100
  expect: &found {complete: true, gpus.0.seen_by: [pci, opencl, cuda, nvml], gpus.0.serial: "1650000012345"}

nixos:
  like: gpu-operator
  driver_folder: run/opengl-driver/lib
  expect: *found

two-icd-devices-crash:
  about: Both crash before they say where they are.
  like: h100
  devices:
    "0000:00:06.0": {opencl: {nvidia-opencl: {CL_DEVICE_VERSION: {do: crash}}}}
    "0000:00:07.0": {card: h100, opencl: {nvidia-opencl: {CL_DEVICE_VERSION: {do: crash}}}}
    "0000:00:08.0": {card: h100}
  expect: {gpus.*.state: [driver_error, driver_error, ready]}
