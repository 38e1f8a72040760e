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
 * @property {boolean} [escalated]
 * @property {string} [profile]
 * @property {string} [path]
 * @property {string} [expected]
 * @property {string} [actual]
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
 * @typedef {{index: number, link_layer?: string, state?: string, rate_mbps?: number}} Port
 * @typedef {{id: string, model?: string, board_id?: string, firmware_version?: string, rdma_device?: string,
 *   ports?: Port[]}} Nic
 * @typedef {{vendor?: string, product?: string, os?: string, kernel?: string, bios_version?: string,
 *   bmc_version?: string, cpu_model?: string, cpu_count?: number}} Host
 *
 * @typedef {object} FleetNode
 * @property {string} id Several servers may claim the same.
 * @property {number} collected
 * @property {Verdict} verdict
 * @property {string} serial
 * @property {Host} host
 * @property {Map<string, string>} labels
 * @property {Gpu[]} gpus
 * @property {Nic[]} nics
 * @property {Finding[]} findings
 * @property {string[]} uuids One for each GPU; empty if unknown.
 * @property {string[]} serials
 */

/**
 * The result of "gpuinv fleet --json", as far as the page uses it.
 * @typedef {{node_id: string}} Place
 * @typedef {{version: string, model?: string, board_id?: string, gpu_count?: number, nic_count?: number,
 *   node_ids: string[]}} Version
 * @typedef {{product?: string, model?: string, field: string, value: string, usual_value: string,
 *   usual_node_count: number, nodes: Place[]}} Outlier
 *
 * @typedef {object} FleetReport
 * @property {{node_count: number, gpu_count: number, usable_gpu_count: number, document_count: number}} summary
 * @property {{model?: string, gpu_count: number, node_count: number, states: Record<string, number>}[]} models
 * @property {Record<"driver" | "cuda" | "vbios" | "nic_firmware", Version[]>} versions
 * @property {Outlier[]} outliers
 * @property {Outlier[]} splits
 * @property {Place[]} stale
 * @property {Place[]} clock_ahead
 * @property {Place[]} unknown_gpus
 * @property {(Place & {sources: {source: string, status: string}[]})[]} incomplete
 * @property {(Place & {host_serial?: string})[]} id_conflicts
 * @property {{uuid: string, places: Place[]}[]} duplicate_uuids
 * @property {string[]} unverified_nodes
 * @property {string[]} unused_profiles
 * @property {string[]} [missing_nodes]
 * @property {string[]} [unexpected_nodes]
 * @property {{file: string, message: string}[]} bad_files
 */

/**
 * A node is its id, time, verdict and serial number; the indexes in "shared" of its host, labels, GPUs, NICs and
 * findings; and its cards' UUIDs and serial numbers.
 * @typedef {[string, number, Verdict, string, number, number, number, number, number, string[], string[]]} PackedNode
 * @typedef {{version: string, as_of: number, stale_seconds: number, unpicked_count: number,
 *   report: FleetReport}} About
 * @typedef {About & {nodes: FleetNode[], nodesById: Map<string, FleetNode[]>, missing: string[]}} Fleet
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
  passing: "Passing",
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

/** @param {Finding} finding */
function fails(finding) {
  return !finding.ignored && (finding.escalated === true || finding.severity === "error");
}

/** @param {Finding} finding */
function findingMark(finding) {
  return finding.ignored ? "notice" : fails(finding) ? "failing" : "warning";
}

/** @param {FleetNode} node */
function countUsable(node) {
  return sum(node.gpus, (gpu) => Number(gpu.usable));
}

/**
 * The codes of the findings that are not ignored.
 * @param {Finding[]} findings
 */
function heededCodes(findings) {
  return [...new Set(findings.filter((finding) => !finding.ignored).map((finding) => finding.code))];
}

/**
 * @param {string} json a list of the nodes, and last an object with everything else
 * @returns {Fleet}
 */
function unpackFleet(json) {
  const data = JSON.parse(json);
  const { shared, ...about } = data.pop();
  const nodes = /** @type {PackedNode[]} */ (data).map(
    ([id, collected, verdict, serial, host, labels, gpus, nics, findings, uuids, serials]) => ({
      id,
      collected,
      verdict,
      serial,
      host: shared[host],
      labels: new Map(Object.entries(shared[labels] ?? {})),
      gpus: shared[gpus],
      nics: shared[nics],
      findings: shared[findings] ?? [],
      uuids,
      serials,
    }),
  );
  return { ...about, nodes, nodesById: groupBy(nodes, (node) => node.id), missing: about.report.missing_nodes ?? [] };
}
