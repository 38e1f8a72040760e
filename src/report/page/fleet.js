// The data that page.c writes, and the fleet that the rest of the script sees.
// Whatever a document can name is kept in a Map, where "__proto__" is a key like any other.
"use strict";

/**
 * @typedef {"failing" | "missing" | "stale" | "unverified" | "warning" | "passing"} Verdict
 *
 * @typedef {object} Finding
 * @property {string} code
 * @property {string} severity
 * @property {string} message
 * @property {string} [gpu_id]
 * @property {string} [nic_id]
 * @property {boolean} [ignored]
 * @property {"failing" | "warning" | "notice"} mark
 *
 * @typedef {object} Gpu What many cards have in common: all but the UUID and the serial number.
 * @property {string} id
 * @property {string} state
 * @property {boolean} usable
 * @property {string} [model]
 * @property {number} [memory_bytes]
 * @property {string} [vbios_version]
 * @property {string} [firmware_version]
 * @property {{version?: string}} [driver]
 * @property {{slot?: string}} [pci]
 *
 * @typedef {{index: number, link_layer?: string, state?: string, rate_mbps?: number, is_faulty?: true}} Port
 * @typedef {{id: string, model?: string, board_id?: string, firmware_version?: string, rdma_device?: string,
 *   interfaces?: string[], ports: Port[]}} Nic
 * @typedef {{serial?: string, chip_serial?: string, chassis?: {serial?: string, slot?: number, tray?: number},
 *   partitions?: {kind: string, profile?: string, uuid?: string}[]}} Card What not every GPU or NIC has.
 * @typedef {{vendor?: string, product?: string, os?: string, kernel?: string, bios_version?: string,
 *   bmc_version?: string, cpu_model?: string, cpu_count?: number}} Host
 *
 * @typedef {object} FleetNode
 * @property {number} place Among the nodes.
 * @property {string} id Several servers may claim the same.
 * @property {number} collected
 * @property {Verdict} verdict
 * @property {string} serial
 * @property {Host} host
 * @property {Map<string, string>} labels
 * @property {Gpu[]} gpus
 * @property {Nic[]} nics
 * @property {Finding[]} findings
 * @property {Card[]} cards For each GPU and then each NIC, up to the last that has any of it.
 * @property {string[]} uuids One for each GPU; empty if unknown.
 * @property {string[]} serials
 */

/**
 * @typedef {object} Who Some nodes.
 * @property {number} count Also of those that have no document.
 * @property {number[]} nodes Their places.
 * @property {string} hosts As a host list for commands.
 * @property {string[]} omitted The ids that such a list cannot hold.
 *
 * @typedef {object} Case Nodes that have a concern in the same way.
 * @property {string} title
 * @property {string[]} detail Words and values from documents in turn, starting with words.
 * @property {Who} who
 *
 * @typedef {{key: string, title: string, mark: Verdict | "notice", needs_action: boolean, cases: Case[],
 *   who: Who}} Concern
 * @typedef {{version?: string, count: number, who: Who}} Bar
 * @typedef {{title: string, subject: string, noun: string, bars: Bar[]}} Chart
 *
 * @typedef {object} About
 * @property {string} version
 * @property {number} as_of
 * @property {number} unpicked_count
 * @property {number} total The nodes, with those that should have reported.
 * @property {{node_count: number, gpu_count: number, usable_gpu_count: number, document_count: number}} summary
 * @property {{model?: string, gpu_count: number, node_count: number, states: Record<string, number>}[]} models
 * @property {string[]} [missing] Left out where nothing tells which nodes should report.
 * @property {Concern[]} concerns The most urgent first.
 * @property {Who} action
 * @property {Record<Verdict, Who>} legend
 * @property {Chart[]} charts
 * @property {string[]} version_order
 * @property {{gpu_count: number, usable_gpu_count: number}[]} [days] Oldest first. These three come from an archive.
 * @property {string[]} [changes]
 * @property {boolean} [has_more_changes]
 */

/**
 * A node is its id, time, verdict and serial number; the indexes in "shared" of its host, labels, GPUs, NICs,
 * findings and cards; and its GPUs' UUIDs and serial numbers.
 * @typedef {[string, number, Verdict, string, number, number, number, number, number, number, string[],
 *   string[]]} PackedNode
 * @typedef {{name: string, who: Who}} Listing Nodes that the table can be narrowed to.
 * @typedef {About & {nodes: FleetNode[], lists: Listing[]}} Fleet
 */

/**
 * Worst first.
 * @type {Record<Verdict, string>}
 */
const VERDICT_NAMES = {
  failing: "Failing",
  missing: "Never reported",
  stale: "Stale",
  unverified: "Unverified",
  warning: "Warning",
  passing: "All clear",
};
const VERDICTS = /** @type {Verdict[]} */ (Object.keys(VERDICT_NAMES));

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, [Item, ...Item[]]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} amountOf
 */
function sum(items, amountOf) {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

/**
 * The codes of the findings that are not ignored.
 * @param {Finding[]} findings
 */
function heededCodes(findings) {
  return [...new Set(findings.filter((finding) => !finding.ignored).map((finding) => finding.code))];
}

/**
 * @param {About} about
 * @returns {Listing[]}
 */
function gatherLists({ legend, concerns, charts }) {
  return [
    ...VERDICTS.map((verdict) => ({ name: VERDICT_NAMES[verdict], who: legend[verdict] })),
    ...concerns.flatMap(({ cases }) => cases.map(({ title, who }) => ({ name: title, who }))),
    ...charts.flatMap(({ title, subject, bars }) =>
      bars.map(({ version, who }) => ({ name: `${title} ${version ?? "unknown"}, ${subject}`, who })),
    ),
  ];
}

/**
 * @param {string} json a list of the nodes, and last an object with everything else
 * @returns {Fleet}
 */
function unpackFleet(json) {
  const data = JSON.parse(json);
  const { shared, ...about } = data.pop();
  const nodes = /** @type {PackedNode[]} */ (data).map(
    ([id, collected, verdict, serial, host, labels, gpus, nics, findings, cards, uuids, serials], place) => ({
      place,
      id,
      collected,
      verdict,
      serial,
      host: shared[host],
      labels: new Map(Object.entries(shared[labels] ?? {})),
      gpus: shared[gpus],
      nics: shared[nics],
      findings: shared[findings] ?? [],
      cards: shared[cards],
      uuids,
      serials,
    }),
  );
  return { ...about, nodes, lists: gatherLists(about) };
}
