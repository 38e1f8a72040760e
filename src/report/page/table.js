// The table of GPUs. It searches and sorts all of them, and draws one page.
"use strict";

/**
 * @typedef {{node: FleetNode, gpu: Gpu | undefined, uuid: string, serial: string}} Row A node without GPUs has one too.
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | undefined} of What it is sorted by.
 * @property {(row: Row, routes: Routes) => Child} [draw]
 * @property {(a: string, b: string) => number} [compare]
 * @property {boolean} [isVersion]
 */

const PAGE_ROWS = 25;

/**
 * A GPU's state, and the codes of its own findings.
 * @param {FleetNode} node
 * @param {Gpu} gpu
 */
function describeState(node, gpu) {
  if (!node.findings.length) return gpu.state;
  const codes = heededCodes(node.findings.filter((finding) => finding.gpu_id === gpu.id));
  return [...new Set([gpu.state, ...codes])].join(", ");
}

/**
 * @param {FleetNode} node
 * @param {Gpu} gpu
 */
function drawState(node, gpu) {
  const text = describeState(node, gpu);
  return value(text, text === "ready" ? "" : "unwell");
}

/** @type {Column} */
const VERDICT_COLUMN = {
  title: "Node's verdict",
  of: ({ node }) => String(VERDICTS.indexOf(node.verdict)),
  draw: ({ node }) => badge(node.verdict, VERDICT_NAMES[node.verdict]),
};

/** @type {Column[]} */
const COLUMNS = [
  {
    title: "Node",
    of: ({ node }) => node.id,
    draw: ({ node, gpu }, routes) => button("link", () => routes.openNode(node, gpu), value(node.id)),
  },
  VERDICT_COLUMN,
  { title: "GPU", of: ({ gpu }) => gpu?.id, compare: comparePlainly },
  {
    title: "Model",
    of: ({ gpu }) => gpu?.model,
    draw: ({ gpu }) => (gpu ? value(gpu.model) : element("i", "muted", "No GPUs")),
  },
  {
    title: "State",
    of: ({ node, gpu }) => gpu && describeState(node, gpu),
    draw: ({ node, gpu }) => (gpu ? drawState(node, gpu) : value(undefined)),
  },
  { title: "Driver", of: ({ gpu }) => gpu?.driver?.version, isVersion: true },
  { title: "VBIOS", of: ({ gpu }) => gpu?.vbios_version, isVersion: true },
  { title: "Serial", of: (row) => row.serial, compare: comparePlainly },
  { title: "UUID", of: (row) => row.uuid, compare: comparePlainly, draw: (row) => value(row.uuid, "mono uuid") },
];

/**
 * @param {FleetNode} node
 * @returns {Row[]}
 */
function rowsOf(node) {
  const gpus = node.gpus.length ? node.gpus : [undefined];
  return gpus.map((gpu, index) => ({ node, gpu, uuid: node.uuids[index] ?? "", serial: node.serials[index] ?? "" }));
}

/**
 * Rows with the same value keep their order, and those without one go last. A collator is slow, so only the
 * distinct values meet it.
 * @param {Row[]} rows
 * @param {Column} column
 * @param {number} direction
 * @param {string[]} versionOrder
 */
function sortRows(rows, column, direction, versionOrder) {
  const groups = groupBy(rows, (row) => column.of(row) ?? "");
  const ranks = new Map(versionOrder.map((version, rank) => [version, rank]));
  /** @type {(a: string, b: string) => number} */
  const compareVersions = (a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0);
  const compare = column.isVersion ? compareVersions : (column.compare ?? compareNaturally);
  const keys = [...groups.keys()].sort((a, b) => Number(!a) - Number(!b) || direction * compare(a, b));
  return keys.flatMap((key) => groups.get(key) ?? []);
}

/**
 * @param {(string | undefined)[]} words
 */
function searchable(...words) {
  return words.join("\n").toLowerCase();
}

/**
 * Returns the search: the rows that hold each word of a query, in themselves or in their node.
 * @returns {(rows: Row[], query: string) => Row[]}
 */
function makeSearch() {
  /** @type {Map<Row | FleetNode, string>} */
  const texts = new Map();
  /** @type {(owner: Row | FleetNode, make: () => string) => string} */
  const textOf = (owner, make) => texts.get(owner) ?? texts.set(owner, make()).get(owner) ?? "";
  /** @param {FleetNode} node */
  const nodeText = (node) =>
    textOf(node, () => {
      const labels = [...node.labels].map(([name, text]) => `${name}=${text}`).join("\n");
      const codes = heededCodes(node.findings.filter((finding) => !node.gpus.some(({ id }) => id === finding.gpu_id)));
      return searchable(node.id, node.verdict, node.serial, node.host.product, labels, codes.join("\n"));
    });
  /** @param {Row} row */
  const gpuText = (row) =>
    textOf(row, () => {
      const { node, gpu, uuid, serial } = row;
      if (!gpu) return "";
      const state = describeState(node, gpu);
      return searchable(gpu.id, gpu.model, state, gpu.driver?.version, gpu.vbios_version, uuid, serial);
    });
  return (rows, query) => {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    return rows.filter((row) =>
      words.every((word) => nodeText(row.node).includes(word) || gpuText(row).includes(word)),
    );
  };
}

class GpuTable {
  /**
   * @param {Fleet} fleet
   * @param {Routes} routes
   */
  constructor(fleet, routes) {
    this.routes = routes;
    this.versionOrder = fleet.version_order;
    this.search = makeSearch();
    this.input = typedPart("search", HTMLInputElement);
    this.all = fleet.nodes.flatMap(rowsOf);
    this.column = VERDICT_COLUMN;
    this.direction = 1;
    this.sorted = sortRows(this.all, this.column, this.direction, this.versionOrder);
    this.found = this.sorted;
    this.start = 0;
    /** @type {Set<number> | undefined} */
    this.only = undefined;

    this.headings = COLUMNS.map((column) => element("th", "", button("sort", () => this.sortBy(column), column.title)));
    part("gpu-columns").append(...this.headings);
    this.input.addEventListener("input", () => this.find());
    part("previous").addEventListener("click", () => this.turn(-1));
    part("next").addEventListener("click", () => this.turn(1));
    part("filter-clear").addEventListener("click", () => this.listNodes("", undefined));
    this.find();
  }

  /** @param {Column} column */
  sortBy(column) {
    this.direction = column === this.column ? -this.direction : 1;
    this.column = column;
    this.sorted = sortRows(this.all, column, this.direction, this.versionOrder);
    this.find();
  }

  /**
   * Narrows the table to some nodes, and takes the reader there.
   * @param {string} name
   * @param {Who | undefined} who
   */
  listNodes(name, who) {
    this.only = who && new Set(who.nodes);
    this.input.value = "";
    part("filter").hidden = !who;
    part("filter-name").replaceChildren("Only ", value(name, "case-title"), `: ${showCount(who?.count ?? 0, "node")}`);
    this.find();
    part("gpus").scrollIntoView();
    (who ? part("filter-clear") : this.input).focus({ preventScroll: true });
  }

  find() {
    const { only } = this;
    const rows = only ? this.sorted.filter((row) => only.has(row.node.place)) : this.sorted;
    this.found = this.search(rows, this.input.value);
    this.start = 0;
    this.draw();
  }

  /** @param {number} pages */
  canTurn(pages) {
    const start = this.start + pages * PAGE_ROWS;
    return start >= 0 && start < this.found.length;
  }

  /** @param {number} pages */
  turn(pages) {
    if (!this.canTurn(pages)) return;
    this.start += pages * PAGE_ROWS;
    this.draw();
  }

  draw() {
    const rows = this.found.slice(this.start, this.start + PAGE_ROWS);
    /** @type {(row: Row) => Child[]} */
    const cells = (row) => COLUMNS.map(({ of, draw }) => (draw ? draw(row, this.routes) : value(of(row), "mono")));
    const titles = COLUMNS.map((column) => column.title);
    part("gpu-rows").replaceChildren(...rows.map((row) => tableRow(titles, cells(row))));
    const range = `${showNumber(this.start + 1)}–${showNumber(this.start + rows.length)}`;
    part("range").textContent = rows.length ? `Rows ${range} of ${showNumber(this.found.length)}` : "No GPU matches.";
    // A disabled button would drop the keyboard's focus.
    part("previous").setAttribute("aria-disabled", String(!this.canTurn(-1)));
    part("next").setAttribute("aria-disabled", String(!this.canTurn(1)));
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    const order = this.direction > 0 ? "ascending" : "descending";
    this.headings[COLUMNS.indexOf(this.column)]?.setAttribute("aria-sort", order);
  }
}
