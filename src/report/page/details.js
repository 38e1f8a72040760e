// One node's details, in a dialog with an address of its own: #node=ID.
"use strict";

const NODE_ADDRESS = "#node=";
const FIRST_FINDINGS = 20;
const MARKS = ["failing", "warning", "notice"];
/** A node's own findings say more than these would. */
const CONCERNS_OF_FINDINGS = ["failing", "baseline", "warnings"];

/**
 * @param {string} title
 * @param {number} count of its entries
 * @param {() => HTMLElement} draw
 */
function detailsSection(title, count, draw) {
  return count ? [element("h3", "", title), draw()] : [];
}

/**
 * @param {Verdict | "notice"} verdict
 * @param {Child[]} children
 */
function drawRemark(verdict, ...children) {
  return element("div", "remark", mark(verdict), element("div", "", ...children));
}

/** @param {[Finding, ...Finding[]]} alike differ only in their device */
function drawFinding(alike) {
  const [finding] = alike;
  const devices = alike.map((each) => each.gpu_id ?? each.nic_id).filter(Boolean).join(", ");
  const effect = finding.ignored ? ", ignored" : finding.mark === "failing" ? ", fails the node" : "";
  return drawRemark(
    finding.mark,
    value(finding.code, "case-title"),
    " ",
    element("span", "muted", value(finding.severity), effect),
    element("p", "", element("bdi", "", finding.message)),
    devices && element("p", "mono muted", element("bdi", "", devices)),
  );
}

/**
 * @param {FleetNode} node
 * @param {Concern[]} concerns
 */
function listRemarks(node, concerns) {
  const worstFirst = [...node.findings].sort((a, b) => MARKS.indexOf(a.mark) - MARKS.indexOf(b.mark));
  const alike = groupBy(worstFirst, (finding) => JSON.stringify([finding.code, finding.message, finding.mark]));
  const others = concerns
    .filter((concern) => !CONCERNS_OF_FINDINGS.includes(concern.key))
    .flatMap((concern) => concern.cases.map((each) => ({ concern, each })))
    .filter(({ each }) => each.who.nodes.includes(node.place));
  return [
    ...[...alike.values()].map((findings) => () => drawFinding(findings)),
    ...others.map(({ concern, each }) => () =>
      drawRemark(concern.mark, drawCaseText({ ...each, title: `${concern.title}: ${each.title}` })),
    ),
  ];
}

/** @param {[string, string | undefined][]} facts */
function drawFacts(facts) {
  const known = facts.filter(([, text]) => text !== undefined);
  return fillInBatches(element("dl", "facts"), known, BATCH, ([name, text]) =>
    element("div", "", element("dt", "", value(name)), element("dd", "", value(text))),
  );
}

/**
 * @param {Fleet} fleet
 * @param {FleetNode} node
 */
function drawHostFacts(fleet, { host, serial, collected }) {
  const age = fleet.as_of - collected;
  return drawFacts([
    ["Collected", showTime(collected)],
    ["Age at this report", age >= 0 ? showDuration(age) : `${showDuration(-age)} ahead`],
    ["Vendor", host.vendor],
    ["Product", host.product],
    ["Serial number", serial || undefined],
    ["System", host.os],
    ["Kernel", host.kernel],
    ["BIOS", host.bios_version],
    ["BMC", host.bmc_version],
    ["Processor", host.cpu_model],
    ["CPUs", host.cpu_count?.toString()],
  ]);
}

/**
 * @param {FleetNode} node
 * @param {Gpu | undefined} chosen
 */
function drawNodeGpus(node, chosen) {
  /** @type {(first: Child, second: Child) => HTMLElement} */
  const lines = (first, second) => element("div", "lines", first, element("span", "muted", second));
  const rows = node.gpus.map((gpu, index) => [
    lines(value(gpu.id, "mono"), gpu.pci?.slot && value(`Slot ${gpu.pci.slot}`)),
    lines(value(gpu.model), showBytes(gpu.memory_bytes)),
    lines(drawState(node, gpu), gpu.usable ? "usable" : "not usable"),
    lines(value(gpu.driver?.version, "mono"), value(gpu.vbios_version ?? gpu.firmware_version, "mono")),
    lines(value(node.serials[index], "mono"), value(node.uuids[index], "mono")),
  ]);
  const table = scrollingTable("The node's GPUs", ["GPU", "Model", "State", "Driver, firmware", "Serial, UUID"], rows);
  if (chosen) table.querySelectorAll("tbody tr")[node.gpus.indexOf(chosen)]?.setAttribute("aria-current", "true");
  return table;
}

/** @param {Nic[]} nics */
function drawNodeNics(nics) {
  /** @param {Port} port */
  const showPort = ({ link_layer, state, rate_mbps }) =>
    [link_layer, state, rate_mbps && `${rate_mbps / 1000} Gb/s`].filter(Boolean).join(" ");
  const rows = nics.map((nic) => [
    value(nic.id, "mono"),
    value(nic.model),
    value(nic.board_id, "mono"),
    value(nic.firmware_version, "mono"),
    value(nic.rdma_device, "mono"),
    value(nic.ports?.map(showPort).join(", ")),
  ]);
  return scrollingTable("The node's NICs", ["NIC", "Model", "Board", "Firmware", "RDMA", "Ports"], rows);
}

/**
 * A mail program's preview may not let the page change its address.
 * @param {string} fragment
 */
function setAddress(fragment) {
  try {
    history.replaceState(null, "", location.href.replace(/(#.*)?$/, () => fragment));
  } catch {
    // The details work without one.
  }
}

/**
 * @param {Fleet} fleet
 * @param {FleetNode} node
 * @param {Gpu} [gpu] to stand out
 */
function openDetails(fleet, node, gpu) {
  const remarks = listRemarks(node, fleet.concerns);
  const { gpus, nics, labels } = node;
  part("details-title").replaceChildren(value(node.id));
  part("details-verdict").replaceChildren(badge(node.verdict, VERDICT_NAMES[node.verdict]));
  part("details-body").replaceChildren(
    ...detailsSection("Findings", remarks.length, () =>
      fillInBatches(element("div", "remarks"), remarks, FIRST_FINDINGS, (draw) => draw()),
    ),
    ...detailsSection("Host", 1, () => drawHostFacts(fleet, node)),
    ...detailsSection("Labels", labels.size, () => drawFacts([...labels])),
    ...detailsSection(showCount(gpus.length, "GPU"), gpus.length, () => drawNodeGpus(node, gpu)),
    ...detailsSection(showCount(nics.length, "NIC"), nics.length, () => drawNodeNics(nics)),
  );
  const dialog = typedPart("details", HTMLDialogElement);
  if (!dialog.open) dialog.showModal();
  part("details-body").scrollTop = 0;
  setAddress(NODE_ADDRESS + encodeURIComponent(node.id));
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 */
function steerDetails(fleet, routes) {
  const dialog = typedPart("details", HTMLDialogElement);
  part("details-close").addEventListener("click", () => dialog.close());
  // Only the backdrop is the dialog itself. A press, because a selection that ends there also makes a click.
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.open || setAddress(""));
  function follow() {
    const id = location.hash.startsWith(NODE_ADDRESS) && new URLSearchParams(location.hash.slice(1)).get("node");
    const node = id && fleet.nodes.find((each) => each.id === id);
    if (node) routes.openNode(node);
  }
  addEventListener("hashchange", follow);
  follow();
}
