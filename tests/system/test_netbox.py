"""--netbox against the stand-in. Most tests change a saved document, as a central host would get it."""
import copy
import json
import subprocess
import threading

import pytest

from delivery_fixtures import complaint, silent, with_defaults
from machine import BUILD, Machine
from netbox_server import LEAST_PERMISSIONS, NEW_TOKEN, OLD_TOKEN, NetBox
from server import Handler, wait_for

pytest_plugins = ["delivery_fixtures"]
THIRD = "0000:3a:00.0"
ACTIVE = ["active"] * 8


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    return Machine({"like": "hgx-h100"}, tmp_path_factory.mktemp("healthy")).run("--json", "--brief").stdout


@pytest.fixture
def document(healthy):
    return json.loads(healthy)


class Site:
    def __init__(self, netbox, folder):
        self.netbox, self.folder, self.runs = netbox, folder, 0
        self.device = netbox.add("devices", name="gpu001", serial="SIM-gpu001")
        netbox.add("devices", name="gpu002", serial="SIM-gpu002")
        self.token = folder / "token"
        self.token.write_text(NEW_TOKEN + "\n")
        self.arguments = ["--netbox", netbox.url, "--netbox-token-file", self.token]

    def command(self, document, *more):
        self.runs += 1
        path = self.folder / f"{self.runs}.json"
        path.write_text(json.dumps(document))
        return [BUILD / "gpuinv", "--from", path, *with_defaults(self.arguments, more)]

    def run(self, document, *more):
        self.netbox.requests.clear()
        return subprocess.run(self.command(document, *more), capture_output=True, text=True, timeout=120)

    def sync(self, document):
        """The writes that it took, after which another run must find nothing to do."""
        result = self.run(document)
        assert silent(result), result.stderr
        writes = [(request.method, request.path.split("/")[-2], request.json) for request in self.netbox.writes()]
        assert silent(self.run(document)) and not self.netbox.writes()
        return writes

    def modules(self, field):
        return [module[field] for module in self.netbox.all("modules")]

    def bays(self, field="name"):
        return [bay[field] for bay in self.netbox.all("module-bays")]

    def counts(self):
        return [len(self.netbox.all(path)) for path in ("manufacturers", "module-types", "module-bays", "modules")]

    def add_module(self, bay_name, **more):
        maker = self.netbox.add("manufacturers", name=bay_name, slug=f"maker-{self.netbox.last_id}")
        kind = self.netbox.add("module-types", manufacturer=maker["id"], model="entered by hand")
        bay = self.netbox.add("module-bays", device=self.device["id"], name=bay_name)
        return bay, self.netbox.add("modules", device=self.device["id"], module_bay=bay["id"], module_type=kind["id"],
                                    **more)


@pytest.fixture
def site(direct, tmp_path):
    with NetBox() as netbox:
        yield Site(netbox, tmp_path)


def serials(document):
    return [gpu["serial"] for gpu in document["gpus"]]


def without(document, *keys):
    changed = copy.deepcopy(document)
    for gpu in changed["gpus"]:
        for key in keys:
            gpu.pop(key, None), gpu["pci"].pop(key, None)
    return changed


def passed_through(document):
    changed = without(document, "uuid", "serial", "part_number", "vbios_version", "driver", "memory_bytes")
    for gpu in changed["gpus"]:
        gpu.update(state="passthrough", model="GH100 [H100 SXM5 80GB]", seen_by=["pci"])
    return changed


def renumbered(document):
    """Each card takes the address of the next."""
    changed = copy.deepcopy(document)
    for gpu, address in zip(changed["gpus"], [gpu["id"] for gpu in document["gpus"][1:]] + ["0000:f0:00.0"]):
        gpu["id"] = gpu["pci"]["address"] = address
    return changed


def test_first_sync_and_then_no_change(site, machine, document):
    node = machine("hgx-h100")
    assert silent(node.run(*site.arguments))
    maker, = site.netbox.all("manufacturers")
    kind, = site.netbox.all("module-types")
    assert (maker["name"], maker["slug"]) == ("NVIDIA", "nvidia")
    assert (kind["model"], kind["part_number"], kind["attributes"]) == (
        "NVIDIA H100 80GB HBM3", "692-2G520-0200-502", {"memory": 80})
    assert site.netbox.objects["module-type-profiles"][kind["profile"]]["name"] == "GPU"
    assert site.bays() == [f"GPU slot {slot}" for slot in range(1, 9)] and site.bays("position") == list("12345678")
    assert site.bays("description")[2] == f"gpuinv address={THIRD} chip=10de:2330 slot=3"
    assert (site.modules("module_bay"), site.modules("serial")) == (site.bays("id"), serials(document))
    assert site.modules("status") == ACTIVE and set(site.modules("device")) == {site.device["id"]}
    uuid = document["gpus"][0]["uuid"]
    assert site.modules("description")[0] == f"uuid={uuid} vbios=96.00.DA.00.0C driver=580.178.04"
    assert len(site.netbox.writes()) == 4
    site.netbox.requests.clear()
    assert silent(node.run(*site.arguments))
    assert [request.method for request in site.netbox.requests] == ["GET"] * 3


def test_loss_removal_swap_and_return(site, machine, document):
    def third_after(change):
        assert silent(machine("hgx-h100", gpus={THIRD: change}).run(*site.arguments))
        assert site.counts() == [1, 1, 8, 8] and site.modules("status")[:2] + site.modules("status")[3:] == ACTIVE[1:]
        return site.modules("status")[2], site.modules("serial")[2]
    serial = serials(document)[2]
    assert third_after({}) == ("active", serial)
    assert third_after({"nvml": {"HandleByIndex_v2": {"error": 15}}}) == ("failed", serial)
    assert third_after({}) == ("active", serial)
    assert third_after(None) == ("offline", serial)
    assert third_after({}) == ("active", serial)
    assert third_after({"serial": "777", "uuid": "3f1c9a52-7be4-5d06-a8c1-90d2e6b47a15"}) == ("active", "777")
    assert "uuid=GPU-3f1c9a52" in site.modules("description")[2]


@pytest.mark.parametrize("changes, arguments", [
    ({"gpus": {THIRD: None}, "nvml": {"nvmlInit_v2": {"do": "crash"}}}, []),
    ({"gpus": {THIRD: None}}, ["--source", "pci"]),
    ({"gpus": {THIRD: None}}, ["--source", "cuda"]),
    ({"gpus": {THIRD: None}}, ["--device-type", "gpu"]),
    ({}, ["--source", "amdgpu"]),
    ({"pci_bus": False, "cuda": False, "nvml": False, "icds": {"nvidia-opencl": False}}, []),
])
def test_a_poor_scan_takes_nothing_away(site, machine, document, changes, arguments):
    site.sync(document)
    assert silent(machine("hgx-h100", **changes).run(*site.arguments, *arguments))
    assert not site.netbox.writes()


def test_only_what_differs_is_written(site, document):
    site.sync(document)
    document["gpus"][2]["serial"] = "777"
    assert site.sync(document) == [("PATCH", "modules", [{"id": site.modules("id")[2], "serial": "777"}])]


def test_passthrough_keeps_what_was_known_and_a_driver_adds_what_was_not(site, document):
    site.sync(passed_through(document))
    assert site.modules("serial") == [""] * 8 and site.modules("status") == ACTIVE
    site.sync(document)
    assert site.modules("serial") == serials(document)
    assert set(site.modules("module_type")) == {site.netbox.all("module-types")[1]["id"]}
    assert site.sync(passed_through(document)) == []


def test_a_failed_card_stays_so_until_something_vouches_for_it(site, document):
    for state, status in ("lost", "failed"), ("unknown", "failed"), ("no_driver", "failed"), ("ready", "active"):
        document["gpus"][0]["state"] = state
        site.sync(document)
        assert site.modules("status")[0] == status


def test_a_swap_never_leaves_the_old_serial_with_the_new_card(site, document):
    site.sync(document)
    document["gpus"][0]["uuid"] = "GPU-new"
    del document["gpus"][0]["serial"]
    assert site.sync({**document, "complete": False}) == []
    site.sync(document)
    assert site.modules("serial")[0] == "" and "uuid=GPU-new " in site.modules("description")[0]


def test_other_pci_ids_show_a_swap_without_a_driver(site, document):
    site.sync(document)
    swapped = passed_through(document)
    swapped["gpus"][0]["pci"]["device_id"], swapped["gpus"][0]["model"] = "2335", "GH100 [H200]"
    site.sync(swapped)
    assert (site.modules("serial")[0], site.modules("description")[0]) == ("", "")
    assert site.netbox.objects["module-types"][site.modules("module_type")[0]]["model"] == "GH100 [H200]"
    assert site.modules("serial")[1:] == serials(document)[1:]


@pytest.mark.parametrize("hidden", [[], ["slot"], ["slot", "uuid"]])
@pytest.mark.parametrize("view", [copy.deepcopy, passed_through])
def test_renumbering_doubles_nothing(site, document, hidden, view):
    document = without(document, *hidden)
    site.sync(document)
    writes = site.sync(renumbered(view(document)))
    assert [write[:2] for write in writes] == [("PATCH", "module-bays")]
    assert site.bays()[7] == ("GPU 0000:f0:00.0" if hidden else "GPU slot 8") and len(set(site.bays())) == 8
    assert site.modules("serial") == serials(document)


def test_slots_that_firmware_begins_or_ceases_to_name(site, document):
    site.sync(without(document, "slot"))
    site.sync(document)
    assert site.bays() == [f"GPU slot {slot}" for slot in range(1, 9)]
    assert site.sync(without(document, "slot")) == []
    for gpu in document["gpus"]:
        gpu["pci"]["slot"] = "PCIE " + gpu["pci"]["slot"]
    site.sync(document)
    assert site.bays()[0] == "GPU slot PCIE_1" and site.modules("status") == ACTIVE


@pytest.mark.parametrize("view", [copy.deepcopy, passed_through])
def test_each_slot_takes_the_number_of_the_next(site, document, view):
    site.sync(document)
    for gpu in document["gpus"]:
        gpu["pci"]["slot"] = str(int(gpu["pci"]["slot"]) + 1)
    assert [write[:2] for write in site.sync(view(document))] == [("PATCH", "module-bays")]
    assert site.bays() == [f"GPU slot {slot}" for slot in range(2, 10)]


def test_a_card_that_keeps_its_address_in_another_slot_has_moved(site, document):
    site.sync(document)
    document["gpus"][0]["pci"]["slot"] = document["gpus"].pop(1)["pci"]["slot"]
    site.sync(document)
    assert site.bays() == [f"GPU slot {slot}" for slot in range(1, 9)]
    assert (site.modules("status")[:2], site.modules("serial")[1]) == (["offline", "active"], serials(document)[0])


def test_a_namesake_in_another_domain_is_refused_but_a_new_mainboard_is_not(site, document):
    site.sync(document)
    document["host"].update(hostname="gpu001.west.example", serial="another")
    assert site.sync(document) == []
    for gpu in document["gpus"]:
        gpu["uuid"], gpu["serial"] = gpu["uuid"] + "0", gpu["serial"] + "0"
    for other in document, {**document, "gpus": []}, passed_through({**document, "gpus": document["gpus"][:1]}):
        assert "another serial and other cards" in complaint(site.run(other), 3) and not site.netbox.writes()
    assert silent(site.run(document, "--netbox-device", "gpu001")) and site.modules("serial") == serials(document)


def test_a_poor_scan_adds_no_card_that_may_be_a_known_one(site, document):
    document = without(document, "slot")
    site.sync(document)
    poor = {**renumbered(passed_through(document)), "complete": False}
    poor["gpus"] = poor["gpus"][7:]
    assert site.sync(poor) == []


def test_gpus_on_one_board_share_a_slot_and_a_serial(site, document):
    for gpu in document["gpus"][:4]:
        gpu["serial"], gpu["pci"]["slot"] = "board", "1"
    site.sync(document)
    assert site.bays()[:4] == ["GPU slot 1", "GPU slot 1 #2", "GPU slot 1 #3", "GPU slot 1 #4"]
    assert site.modules("serial")[:4] == ["board"] * 4 and site.sync(without(document, "uuid")) == []
    site.sync(renumbered(passed_through(document)))
    assert [f"address={gpu['id']} " in text for gpu, text in
            zip(renumbered(document)["gpus"], site.bays("description"))] == [True] * 8
    del document["gpus"][1]
    site.sync(document)
    assert site.modules("status") == ["active", "offline", *ACTIVE[2:]]


def test_custom_fields_are_used_once_they_are_there(site, document):
    site.sync(document)
    site.netbox.custom_fields = ["gpu_uuid", "gpu_driver", "owner"]
    module = site.netbox.all("modules")[0]
    module["custom_fields"]["owner"] = "research"
    site.sync(passed_through(document))
    assert module["custom_fields"] == {"gpu_uuid": document["gpus"][0]["uuid"], "gpu_driver": "580.178.04",
                                       "owner": "research"}
    assert module["description"] == "vbios=96.00.DA.00.0C"


@pytest.mark.parametrize("has_modules", [False, True])
def test_custom_fields_from_the_start(site, document, has_modules):
    site.netbox.custom_fields = ["gpu_uuid", "gpu_vbios", "gpu_driver"]
    if has_modules:
        site.sync({**document, "host": {**document["host"], "serial": "SIM-gpu002"}})
    assert len(site.sync(document)) == (2 if has_modules else 5)
    assert set(site.modules("description")) == {""}
    assert site.modules("custom_fields")[-1]["gpu_vbios"] == "96.00.DA.00.0C"


def test_what_people_made_is_left_alone(site, document):
    theirs = copy.deepcopy([site.add_module("GPU slot 1", serial="nic"), site.add_module("PSU", serial="psu")])
    site.sync(document)
    assert site.bays()[2] == "GPU slot 1 #2"
    bay, module = site.netbox.all("module-bays")[3], site.netbox.all("modules")[3]
    bay.update(name="Left riser", label="L", description=bay["description"] + " loose  screw")
    module.update(tags=["rma"], comments="ticket 7", status="decommissioning",
                  description=f"noisy {module['description']} fan")
    assert site.sync(document) == []
    document["gpus"][1]["driver"]["version"] = "590.1"
    document["gpus"][1]["pci"]["slot"] = "9"
    site.sync(document)
    site.sync({**document, "gpus": []})
    assert (bay["name"], bay["label"]) == ("Left riser", "L") and bay["description"].endswith(" slot=9 loose  screw")
    assert (module["tags"], module["comments"], module["status"]) == (["rma"], "ticket 7", "decommissioning")
    assert module["description"].startswith("noisy uuid=") and module["description"].endswith(" driver=590.1 fan")
    assert list(zip(site.netbox.all("module-bays"), site.netbox.all("modules")))[:2] == theirs
    assert site.modules("status").count("offline") == 7


def test_a_card_entered_by_hand_is_not_doubled_and_can_be_handed_over(site, document):
    bay, module = site.add_module("GPU0", serial=serials(document)[0])
    assert "left alone in the bay 'GPU0'" in complaint(site.run(document), 0)
    assert site.modules("serial") == serials(document) and module["description"] == ""
    bay["description"] = "gpuinv"
    site.sync(document)
    assert site.counts()[2:] == [8, 8] and bay["name"] == "GPU0" and "uuid=" in module["description"]


def test_a_serial_in_another_letter_case_is_the_same_card(site, document):
    document["gpus"][0]["serial"] = "PCB0123ab"
    site.add_module("GPU0", serial="pcb0123AB")
    assert "left alone in the bay 'GPU0'" in complaint(site.run(document), 0)
    assert site.counts()[2:] == [8, 8]


@pytest.mark.parametrize("maker, profile, waits", [
    ("Nvidia Corp.", None, True), ("Dell", "GPU", True), ("Dell", None, False), ("NVIDIA", "CPU", False)])
def test_without_a_driver_no_card_is_added_that_a_person_may_have_entered(site, document, maker, profile, waits):
    site.add_module("Riser", serial=serials(document)[0])
    site.netbox.all("manufacturers")[0]["name"] = maker
    profiles = {each["name"]: each["id"] for each in site.netbox.all("module-type-profiles")}
    site.netbox.all("module-types")[0]["profile"] = profiles.get(profile)
    result = site.run(without(document, "serial", "uuid"))
    assert (result.returncode, result.stderr.count("may be the card in the bay 'Riser'")) == (0, 8 * waits)
    assert site.counts()[3] == (1 if waits else 9)
    if not waits:
        assert "twice, in the bays 'GPU slot 1' and 'Riser'" in complaint(site.run(document), 0)
        for path in "module-bays", "modules":
            del site.netbox.objects[path][site.netbox.all(path)[1]["id"]]
    assert "left alone in the bay 'Riser'" in complaint(site.run(document), 0)
    assert site.modules("serial") == serials(document)


def test_a_template_gives_one_bay_for_each_card_and_its_other_bays_stay_as_they_are(site, document):
    names = [f"GPU slot {slot}" for slot in range(1, 10)] + ["PSU"]
    for name in names:
        site.netbox.add_bay_from_template(site.device, name=name, description="gpuinv")
    site.sync(document)
    assert (site.bays(), site.modules("serial")) == (names, serials(document))
    assert [text[:15] for text in site.bays("description")] == ["gpuinv address="] * 8 + [""] * 2


def test_bays_from_a_template_are_filled_unless_disabled(site, document):
    for slot in 1, 2:
        site.netbox.add_bay_from_template(site.device, name=f"GPU slot {slot}", enabled=slot == 1)
    assert "'GPU slot 2' is disabled" in complaint(site.run(document), 0)
    assert site.counts()[2:] == [8, 7]


@pytest.mark.parametrize("name, slug", [("Nvidia Corp.", "nvidia"), ("Nvidia", "nv")])
def test_the_sites_manufacturer_and_type_are_used_as_they_are(site, document, name, slug):
    maker = site.netbox.add("manufacturers", name=name, slug=slug)
    kind = dict(site.netbox.add("module-types", manufacturer=maker["id"], model="NVIDIA H100 80GB HBM3"))
    site.sync(document)
    assert site.counts() == [1, 1, 8, 8] and site.netbox.all("module-types") == [kind]


def test_a_type_whose_ports_are_named_after_the_position_fits_every_bay(site, document):
    maker = site.netbox.add("manufacturers", name="NVIDIA", slug="nvidia")
    site.netbox.add("module-types", manufacturer=maker["id"], model="NVIDIA H100 80GB HBM3", ports=["Power {module}"])
    for slot, position in (1, ""), (2, "B"):
        site.netbox.add("module-bays", device=site.device["id"], name=f"GPU slot {slot}", description="gpuinv",
                        position=position)
    gpus = document["gpus"]
    del gpus[2]["pci"]["slot"]
    gpus[4]["pci"]["slot"] = "4"
    site.sync(document)
    positions = ["1", "B", THIRD, "4", gpus[4]["id"], "6", "7", "8"]
    assert site.modules("ports") == [[f"Power {position}"] for position in positions]


def test_a_filled_bay_without_a_position_is_left_so(site, document):
    document = without(document, "slot")
    site.sync(document)
    site.netbox.all("module-bays")[0]["position"] = ""
    assert site.sync(document) == []


def test_another_part_number_is_another_type(site, document):
    site.netbox.objects["module-type-profiles"].clear()
    site.sync(document)
    document["gpus"][0].update(uuid="GPU-new", serial="777", part_number="692-X")
    site.sync(document)
    kind = site.netbox.objects["module-types"][site.modules("module_type")[0]]
    assert (kind["model"], kind["part_number"], kind["profile"]) == ("NVIDIA H100 80GB HBM3 (692-X)", "692-X", None)
    assert site.sync(without(document, "part_number")) == []


def test_long_and_odd_text_fits_and_stays_text(site, document):
    odd = "é&x=#/?\"\x1b\u00a0 " * 40
    for number, gpu in enumerate(document["gpus"]):
        text = "\u2003" + "x" * number + odd
        gpu.update(vendor="漢 字", model=text, serial=text, part_number=text, uuid=text, vbios_version=text)
        gpu["driver"]["version"] = gpu["pci"]["slot"] = text
    document["gpus"][1]["model"] = document["gpus"][0]["model"]
    assert "\x1b" not in site.run(document, "--dry-run").stdout
    site.sync(document)
    assert site.counts() == [1, 8, 8, 8] and site.modules("serial")[0].startswith("é&x=#/?\"")
    site.netbox.all("modules")[0]["description"] = "p" * 190
    assert site.sync(document) == []


@pytest.mark.parametrize("devices, host, more, chosen", [
    ([("other", "s1"), ("n1", "")], {"serial": "S1", "hostname": "n1"}, [], 0),
    ([("N1.example", ""), ("n1", "")], {"serial": "s1", "hostname": "n1.example"}, [], 0),
    ([("n10", ""), ("n1", "")], {"serial": "s1", "hostname": "n1.example"}, [], 1),
    ([("n2", "chassis"), ("n1", "chassis")], {"serial": "chassis", "hostname": "n1.example"}, [], 1),
    ([("n2", "s1"), ("n1", ""), ("n1", "s1")], {"serial": "s1", "hostname": "n1"}, [], 2),
    ([("n2", "0000000"), ("n1", "")], {"serial": "0000000", "hostname": "n1"}, [], 1),
    ([("n1", "s1"), ("a b&c", "")], {"serial": "s1", "hostname": "n1"}, ["--netbox-device", "a b&c"], 1),
    ([("n1", ""), ("n1", "")], {"hostname": "n1"}, [], "there are 2 with the name 'n1'; give"),
    ([("n1.example", "")] * 2 + [("n1", "")], {"hostname": "n1.example"}, [], "2 with the name 'n1.example'"),
    ([("a", "s"), ("b", "s")], {"serial": "s", "hostname": "n1"}, [], "2 with the serial 's', 0 with the name 'n1'"),
    ([("10", "")], {"hostname": "10.0.0.1"}, [], "0 with the name '10.0.0.1'; add"),
    ([("n1", "s1")], {"serial": "s1", "hostname": "n1"}, ["--netbox-device", "typo"], "0 with the name 'typo'"),
    ([], {"hostname": ""}, [], "no serial and no host name"),
])
def test_finding_the_device(site, document, devices, host, more, chosen):
    made = [site.netbox.add("devices", name=name, serial=serial) for name, serial in devices]
    document["host"] = {"id": "x", **host}
    result = site.run(document, *more)
    if isinstance(chosen, str):
        assert chosen in complaint(result, 3) and not site.netbox.writes()
        return
    assert silent(result) and set(site.modules("device")) == {made[chosen]["id"]}
    assert silent(site.run(document, *more)) and not site.netbox.writes() and len(site.netbox.requests) <= 5


def test_pages_and_ignored_filters(site, document):
    site.sync({**document, "host": {**document["host"], "serial": "SIM-gpu002"}})
    site.netbox.page_size = 3
    site.netbox.ignored_filters = {"serial", "name", "device_id", "slug", "model"}
    site.sync(document)
    assert site.modules("device").count(site.device["id"]) == 8 and site.counts() == [1, 1, 16, 16]
    document["host"] = {"id": "x", "hostname": "nobody"}
    assert "0 with the name" in complaint(site.run(document), 3)


def in_step(netbox, count):
    """Holds back the first write to each list until all racers have decided on it."""
    barriers, seen = {}, []

    def before(handler):
        with netbox.lock:
            seen.append((handler.command, handler.path))
            is_early = handler.command == "POST" and seen.count(seen[-1]) <= count
            barrier = barriers.setdefault(handler.path, threading.Barrier(count))
        if is_early and "module-types" not in handler.path:
            barrier.wait(60)
    netbox.before = before


def test_many_nodes_race_for_the_manufacturer_and_type(site, document):
    in_step(site.netbox, 6)
    for number in range(6):
        site.netbox.add("devices", name=f"n{number}")
    runs = [subprocess.Popen(site.command(document, "--netbox-device", f"n{number}", "--retries", "0"))
            for number in range(6)]
    assert [run.wait() for run in runs] == [0] * 6 and site.counts() == [1, 1, 48, 48]
    assert [request.status for request in site.netbox.writes() if "manuf" in request.path].count(400) == 5


def test_a_type_made_at_the_last_moment_is_used(site, document):
    def before(handler):
        if handler.command == "POST" and "module-types" in handler.path:
            site.netbox.add("module-types", **handler.got.json[0])
    site.netbox.before = before
    site.sync(document)
    assert site.counts() == [1, 1, 8, 8]


def test_two_runs_for_one_node_double_no_card(site, document):
    in_step(site.netbox, 2)
    runs = [subprocess.Popen(site.command(document, "--retries", "0")) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0] and site.modules("serial") == serials(document)
    assert 500 in [request.status for request in site.netbox.writes()] and site.sync(document) == []


@pytest.mark.parametrize("answer", [Handler.reset, lambda handler: handler.answer(504)], ids=["cut", "gateway"])
@pytest.mark.slow
def test_every_answer_to_a_write_is_lost(site, document, answer):
    site.netbox.after = lambda handler: answer(handler) or True
    assert len(site.sync(document)) == 4
    document["gpus"][0]["serial"] = "777"
    assert len(site.sync(renumbered(document))) == 2
    assert site.counts() == [1, 1, 8, 8] and site.modules("serial") == serials(document)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_a_run_killed_after_any_write_is_finished_by_the_next(site, document, count):
    stuck = threading.Event()
    site.netbox.after = lambda handler: len(site.netbox.writes()) == count and (stuck.set() or handler.stall() or True)
    with subprocess.Popen(site.command(document)) as run:
        wait_for(stuck.is_set)
        run.kill()
    site.netbox.after = lambda handler: False
    assert len(site.sync(document)) == 4 - count and site.counts() == [1, 1, 8, 8]


def test_bays_that_may_yet_appear_are_not_added_again(site, document):
    held = []

    def respond(handler):
        if (handler.command, handler.path) != ("POST", "/api/dcim/module-bays/"):
            return site.netbox.respond(handler)
        held.append(handler.got)
        handler.answer(504)
    site.netbox.usual = respond
    assert "HTTP 504; NetBox may yet add them" in complaint(site.run(document), 3)
    late, = held
    site.netbox.route(late)
    site.sync(document)
    assert site.counts() == [1, 1, 8, 8]


def test_a_write_that_did_not_arrive_is_repeated_after_a_read_and_not_for_ever(site, document):
    def respond(handler):
        handler.answer(503) if handler.command == "POST" else site.netbox.respond(handler)
    site.netbox.usual = respond
    assert "cannot add manufacturers: HTTP 503 (2 tries)" in complaint(site.run(document, "--retries", "1"), 3)
    methods = "".join(request.method[0] for request in site.netbox.requests)
    assert methods.count("P") == 2 and "PP" not in methods


@pytest.mark.parametrize("status, body, message", [
    (400, b'[{}, {"custom_fields": {"owner": "Required field cannot be empty."}}]',
     'cannot add modules: HTTP 400: [{}, {"custom_fields": {"owner"'),
    (500, b'{"exception": "IntegrityError"}', "IntegrityError"),
    (201, b"[]", "does not show when read again: add module in GPU slot 1"),
])
def test_an_answered_write_is_never_sent_twice(site, document, status, body, message):
    def respond(handler):
        is_it = (handler.command, handler.path) == ("POST", "/api/dcim/modules/")
        handler.answer(status, body) if is_it else site.netbox.respond(handler)
    site.netbox.usual = respond
    assert message in complaint(site.run(document), 3) and len(site.netbox.writes()) == 4


@pytest.mark.parametrize("permission", sorted(LEAST_PERMISSIONS))
def test_a_missing_permission_is_named(site, document, permission):
    site.netbox.permissions.remove(permission)
    result = site.run(document)
    if permission.startswith("change"):
        document["gpus"][0]["serial"] = "777"
        result = site.run(renumbered(document))
    assert complaint(result, 3).endswith(f"the permission dcim.{permission}\n")


def test_both_kinds_of_token_and_old_servers(site, document):
    site.netbox.version = (4, 2)
    line = complaint(site.run(document), 3)
    assert "Invalid token" in line and NEW_TOKEN[-20:] not in line
    site.token.write_text(OLD_TOKEN)
    assert "NetBox 4.3 or later" in complaint(site.run(document), 3)
    site.netbox.version = (4, 3)
    site.sync(document)
    assert site.modules("serial") == serials(document)


@pytest.mark.parametrize("path", ["/", "/api/", "/netbox", "/netbox/api"])
def test_the_url_as_people_give_it(site, document, path):
    assert silent(site.run(document, "--netbox", site.netbox.url + path)) and site.counts() == [1, 1, 8, 8]


@pytest.mark.parametrize("body, message", [
    (b"<html>Log in</html>", "not a list from NetBox"), (b'{"results": [{"id": "x"}]}', "not a list from NetBox"),
    (b'{"next": "more", "results": []}', "does not end"),
    (json.dumps({"next": "more", "results": [{"id": 1}] * 1000}).encode(), "does not end"),
], ids=["html", "id", "empty", "endless"])
def test_a_server_that_is_not_netbox(site, document, body, message):
    site.netbox.usual = (200, body)
    assert message in complaint(site.run(document), 3) and not site.netbox.writes()


def test_a_dry_run_prints_the_plan(site, document):
    def plan():
        result = site.run(document, "--dry-run")
        assert (result.returncode, result.stderr, site.netbox.writes()) == (0, "", [])
        return result.stdout.splitlines()
    lines = plan()
    assert lines[:3] == [
        f"NetBox device gpu001 (id {site.device['id']})", 'add manufacturer: name "NVIDIA", slug "nvidia"',
        'add module type: model "NVIDIA H100 80GB HBM3", part_number "692-2G520-0200-502", memory 80']
    assert [line.split()[1] for line in lines[3:]] == ["bay:"] * 8 + ["module"] * 8
    site.sync(document)
    assert plan()[1:] == ["no change"]
    del document["gpus"][2]
    assert plan()[1:] == ['change module in GPU slot 3: status "active" -> "offline"']


def test_push_reaches_netbox_over_tls_while_the_endpoint_stalls(machine, server, tls, certificates, tmp_path):
    server.usual = Handler.stall
    with NetBox(tls()) as netbox:
        site = Site(netbox, tmp_path)
        (tmp_path / "config.yaml").write_text(
            f"post: {server.url}\nheader: 'X-For: post'\nnetbox: {netbox.url}\nnetbox_token_file: token\n"
            f"cacert: {certificates}/ca.pem\ndelivery-timeout: 6")
        assert "timed out" in complaint(machine("h100").run("push", "--config", tmp_path / "config.yaml"), 3)
    assert site.bays() == ["GPU 0000:00:06.0"] and site.modules("serial") == ["1650000012345"]
    assert "Authorization" not in server.requests[0].headers and "X-For" not in netbox.requests[0].headers


@pytest.mark.parametrize("arguments, message", [
    (["--netbox", "URL"], "needs --netbox-token-file"),
    (["--netbox", "URL", "--netbox-token-file", "/nonexistent"], "/nonexistent: No such file"),
    (["--netbox", "URL/?x=1"], "front page"),
    (["--netbox", "http://netbox.invalid", "--netbox-token-file", "/nonexistent"], "--allow-http-token"),
    (["--netbox-device", "x"], "need --netbox URL"),
])
def test_bad_usage(site, node, arguments, message):
    assert message in complaint(node.run(*(word.replace("URL", site.netbox.url) for word in arguments)), 2)
    assert not site.netbox.requests
