// The table of GPUs. It searches and sorts all of them, and draws one page.
"use strict";

/**
 * @typedef {{node: FleetNode, gpu: Gpu | undefined, uuid: string, serial: string, card: Card}} Row A node
 *   without GPUs has one too.
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | undefined} of What it is sorted by.
 * @property {(row: Row, words: Word[]) => Child} [draw]
 * @property {(a: string, b: string) => number} [compare]
 * @property {boolean} [isVersion]
 */

const PAGE_ROWS = 25;

/**
 * A GPU's state, and the codes of its own findings.
 * @param {FleetNode} node
 * @param {Gpu} gpu
 */
function listStates(node, gpu) {
  if (!node.findings.length) return [gpu.state];
  const codes = heededCodes(node.findings.filter((finding) => finding.gpu_id === gpu.id));
  return [...new Set([gpu.state, ...codes])];
}

/**
 * @param {FleetNode} node
 * @param {Gpu} gpu
 */
function drawState(node, gpu) {
  const text = listStates(node, gpu).join(", ");
  return value(text, text === "ready" ? "" : "unwell");
}

/** @type {Column} */
const VERDICT_COLUMN = {
  title: "Node's status",
  of: ({ node }) => String(VERDICTS.indexOf(node.verdict)),
  draw: ({ node }) => badge(node.verdict, VERDICT_NAMES[node.verdict]),
};

/** @type {Column} */
const MATCH_COLUMN = { title: "Match", of: () => undefined, draw: drawMatch };

/** @type {Column[]} */
const COLUMNS = [
  // The row takes the click.
  { title: "Node", of: ({ node }) => node.id, draw: ({ node }) => button("link", () => undefined, value(node.id)) },
  MATCH_COLUMN,
  VERDICT_COLUMN,
  { title: "GPU", of: ({ gpu }) => gpu?.id, compare: comparePlainly },
  {
    title: "Model",
    of: ({ gpu }) => gpu?.model,
    draw: ({ gpu }) => (gpu ? value(gpu.model) : element("i", "muted", "No GPUs")),
  },
  {
    title: "State",
    of: ({ node, gpu }) => gpu && listStates(node, gpu).join(", "),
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
  return gpus.map((gpu, index) => {
    const [uuid = "", serial = ""] = [node.uuids[index], node.serials[index]];
    return { node, gpu, uuid, serial, card: (gpu && node.cards[index]) ?? {} };
  });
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
    /** @type {Listing | undefined} */
    this.list = undefined;
    this.query = "";

    this.headings = COLUMNS.map((column) => {
      const sort = column !== MATCH_COLUMN && button("sort", () => this.sortBy(column), column.title);
      return element("th", "", sort || column.title);
    });
    part("gpu-columns").append(...this.headings);
    this.input.addEventListener("input", () => routes.search(this.input.value));
    part("previous").addEventListener("click", () => this.turn(-1));
    part("next").addEventListener("click", () => this.turn(1));
    part("filter-clear").addEventListener("click", () => routes.listNodes(undefined));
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
   * It stays on its page if the view asks nothing new of it.
   * @param {View} view
   */
  show({ search, list }) {
    if (search === this.query && list === this.list) return;
    [this.query, this.list] = [search, list];
    if (this.input.value !== search) this.input.value = search;
    part("filter").hidden = !list;
    if (list) {
      const { list: hosts, notes, copy } = drawHostList(list.who, list.name);
      const count = showCount(list.who.count, "node");
      part("filter-name").replaceChildren("Only ", value(list.name, "case-title"), `: ${count}`);
      part("filter-copy").replaceChildren(copy || "");
      part("filter-hosts").replaceChildren(element("div", "", hosts, ...notes));
    }
    this.find();
  }

  find() {
    const only = this.list && new Set(this.list.who.nodes);
    const rows = only ? this.sorted.filter((row) => only.has(row.node.place)) : this.sorted;
    const words = readQuery(this.query);
    this.found = words.length ? this.search(rows, words) : rows;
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
    if (part("gpu-panel").getBoundingClientRect().top < 0) part("gpus").scrollIntoView();
  }

  /**
   * @param {Row} row
   * @param {Word[]} words
   */
  drawRow(row, words) {
    const cells = COLUMNS.map(({ of, draw }) => (draw ? draw(row, words) : value(of(row), "mono")));
    const made = tableRow(COLUMNS.map(({ title }) => title), cells);
    // Selecting a serial number ends in a click too.
    made.addEventListener("click", ({ detail }) => {
      if (!detail || !made.contains(getSelection()?.anchorNode ?? null) || getSelection()?.isCollapsed) {
        this.routes.openNode(row.node, row.gpu);
      }
    });
    return made;
  }

  draw() {
    const rows = this.found.slice(this.start, this.start + PAGE_ROWS);
    const words = readQuery(this.query);
    part("gpus").classList.toggle("searched", words.length > 0);
    part("gpu-rows").replaceChildren(...rows.map((row) => this.drawRow(row, words)));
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
