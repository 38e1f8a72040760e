// One node's details, in a dialog.
"use strict";

const FIRST_FINDINGS = 20;
/** In milliseconds. */
const DOUBLE_CLICK = 500;
const MARKS = ["failing", "warning", "notice"];
/** A node's own findings say more than these would. */
const CONCERNS_OF_FINDINGS = ["failing", "lost", "unverified", "worsening", "recurring", "baseline", "warnings"];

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

/**
 * @param {Gpu} gpu
 * @param {Card} card
 */
function describePlace({ pci }, { chassis }) {
  const parts = { slot: pci?.slot, chassis: chassis?.serial, "chassis slot": chassis?.slot, tray: chassis?.tray };
  return Object.entries(parts).flatMap((pair) => (pair[1] === undefined ? [] : pair.join(" ")));
}

/**
 * @param {FleetNode} node
 * @param {[Finding, ...Finding[]]} alike differ only in their device
 */
function drawFinding(node, alike) {
  const [finding] = alike;
  const devices = alike.flatMap(({ gpu_id, nic_id }) => {
    const row = gpu_id ? rowsOf(node).find(({ gpu }) => gpu?.id === gpu_id) : undefined;
    const serial = row?.serial || row?.card.chip_serial;
    const more = row?.gpu ? [...describePlace(row.gpu, row.card), serial && `serial ${serial}`] : [];
    const text = [gpu_id ?? nic_id, ...more].filter(Boolean).join(", ");
    return text ? element("p", "mono muted", element("bdi", "", text)) : [];
  });
  const effect = finding.ignored ? ", ignored" : finding.mark === "failing" ? ", fails the node" : "";
  return drawRemark(
    finding.mark,
    value(finding.code, "case-title"),
    " ",
    element("span", "muted", value(finding.severity), effect),
    element("p", "", element("bdi", "", finding.message)),
    ...devices,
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
    ...[...alike.values()].map((findings) => () => drawFinding(node, findings)),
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
  /** @type {(first: Child, ...others: Child[]) => HTMLElement} */
  const lines = (first, ...others) =>
    element("div", "lines", first, ...others.map((other) => other && element("span", "muted", other)));
  const rows = rowsOf(node).flatMap(({ gpu, serial, uuid, card }) => {
    if (!gpu) return [];
    const partitions = card.partitions ?? [];
    const names = partitions.map(({ kind, profile }) => value(`${kind.toUpperCase()} ${profile ?? "partition"}`));
    const uuids = [uuid, ...partitions.flatMap((each) => each.uuid ?? [])].map((each) => value(each, "mono"));
    const cells = [
      lines(value(gpu.id, "mono"), ...describePlace(gpu, card).map((text) => value(text))),
      lines(value(gpu.model), showBytes(gpu.memory_bytes), ...names),
      lines(drawState(node, gpu), gpu.usable ? "usable" : "not usable"),
      lines(value(gpu.driver?.version, "mono"), value(gpu.vbios_version ?? gpu.firmware_version, "mono")),
      lines(value(serial || card.chip_serial, "mono"), ...uuids),
    ];
    return [cells];
  });
  const table = scrollingTable("The node's GPUs", ["GPU", "Model", "State", "Driver, firmware", "Serial, UUID"], rows);
  if (chosen) table.querySelectorAll("tbody tr")[node.gpus.indexOf(chosen)]?.setAttribute("aria-current", "true");
  return table;
}

/** @param {Nic[]} nics */
function drawNodeNics(nics) {
  /** @param {Port} port */
  function drawPort({ index, link_layer, state, rate_mbps, is_faulty }) {
    const text = [`${index}:`, link_layer, state, rate_mbps && `${rate_mbps / 1000} Gb/s`].filter(Boolean).join(" ");
    return is_faulty ? badge("warning", value(`${text}, faulty`, "unwell")) : value(text);
  }
  const rows = nics.map((nic) => [
    value(nic.id, "mono"),
    value(nic.model),
    value(nic.board_id, "mono"),
    value(nic.firmware_version, "mono"),
    value(nic.rdma_device, "mono"),
    element("div", "ports", ...nic.ports.map(drawPort)),
  ]);
  return scrollingTable("The node's NICs", ["NIC", "Model", "Board", "Firmware", "RDMA", "Ports"], rows);
}

/**
 * @param {Fleet} fleet
 * @param {View} view
 */
function showDetails(fleet, { node, gpu }) {
  const dialog = typedPart("details", HTMLDialogElement);
  if (!node) return dialog.close();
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
  if (!dialog.open) dialog.showModal();
  part("details-body").focus({ preventScroll: true });
  part("details-body").scrollTop = 0;
  part("details-body").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** @param {Routes} routes */
function steerDetails(routes) {
  const dialog = typedPart("details", HTMLDialogElement);
  part("details-close").addEventListener("click", routes.closeNode);
  // Only the backdrop is the dialog itself. A press, because a selection that ends there also makes a click; and not
  // the second press of the double click that has opened it.
  let lastPress = -Infinity;
  addEventListener("mousedown", ({ target, timeStamp }) => {
    if (target === dialog && timeStamp - lastPress > DOUBLE_CLICK) routes.closeNode();
    lastPress = timeStamp;
  });
  dialog.addEventListener("close", () => dialog.open || routes.closeNode());
}
