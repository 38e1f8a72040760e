// The map: a square for each node, in groups by a label or another of its values.
"use strict";

/**
 * @typedef {{name: string, isLabel: boolean, of: (node: FleetNode, gpu?: Gpu) => string | undefined}} MapKey
 * @typedef {{name: string, nodes: FleetNode[], gpus: Gpu[]}} MapGroup
 */

const FIRST_GROUPS = 48;
const FIRST_SQUARES = 256;
/** A group of more nodes than this takes the page's whole width. */
const NARROW_GROUP = 64;
const MOST_ON_PAPER = 768;

/**
 * @param {FleetNode[]} nodes
 * @returns {MapKey[]}
 */
function listMapKeys(nodes) {
  const labels = [...new Set(nodes.flatMap((node) => [...node.labels.keys()]))].sort(compareNaturally);
  /** @type {(name: string, isLabel: boolean, of: MapKey["of"]) => MapKey} */
  const key = (name, isLabel, of) => ({ name, isLabel, of });
  return [
    ...labels.map((label) => key(label, true, (node) => node.labels.get(label))),
    key("Product", false, (node) => node.host.product),
    key("GPU model", false, (_, gpu) => gpu?.model),
    key("Driver version", false, (_, gpu) => gpu?.driver?.version),
  ];
}

/**
 * The index of the rack, or else of the first label that makes groups, or else of the product.
 * @param {MapKey[]} keys
 * @param {FleetNode[]} nodes
 */
function chooseMapKey(keys, nodes) {
  const rack = keys.findIndex((key) => key.isLabel && key.name.toLowerCase() === "rack");
  if (rack >= 0) return rack;
  return keys.findIndex((key) => {
    const count = new Set(nodes.map((node) => key.of(node)).filter(Boolean)).size;
    return !key.isLabel || (count > 1 && count <= nodes.length / 2);
  });
}

/**
 * @param {FleetNode[]} nodes
 * @param {Verdict} verdict
 */
function countVerdict(nodes, verdict) {
  return sum(nodes, (node) => Number(node.verdict === verdict));
}

/**
 * A node is in the group of each of its GPUs.
 * @param {Row[]} rows
 * @param {MapKey} key
 * @param {boolean} isWorstFirst
 * @returns {MapGroup[]}
 */
function groupForMap(rows, key, isWorstFirst) {
  const groups = [...groupBy(rows, ({ node, gpu }) => key.of(node, gpu) ?? "")].map(([name, members]) => {
    const nodes = [...new Set(members.map(({ node }) => node))];
    const counts = isWorstFirst ? VERDICTS.slice(0, -1).map((verdict) => countVerdict(nodes, verdict)) : [];
    return { name, nodes, gpus: members.flatMap(({ gpu }) => gpu ?? []), counts };
  });
  return groups.sort(
    (a, b) =>
      a.counts.map((count, index) => (b.counts[index] ?? 0) - count).find(Boolean) ||
      Number(!a.name) - Number(!b.name) ||
      compareNaturally(a.name, b.name),
  );
}

/**
 * What paper shows in place of a map that would fill many pages.
 * @param {MapGroup[]} groups
 */
function listFailingGroups(groups) {
  const lines = groups.flatMap(({ name, nodes }) => {
    const count = countVerdict(nodes, "failing");
    return count ? element("li", "", value(name || "Not set"), `: ${count} of ${nodes.length} failing`) : [];
  });
  return [...lines, element("li", "muted", `${showCount(groups.length - lines.length, "group")} with none failing`)];
}

/**
 * The square that is above or below another: the nearest sideways in the nearest row that has one close by.
 * @param {HTMLElement[]} squares
 * @param {HTMLElement} from
 * @param {number} direction
 */
function squareInLine(squares, from, direction) {
  const origin = from.getBoundingClientRect();
  let best = from;
  let shortest = Infinity;
  for (const square of squares) {
    const box = square.getBoundingClientRect();
    const ahead = (box.top - origin.top) * direction;
    const distance = ahead + 4 * Math.abs(box.left - origin.left);
    if (ahead > 1 && distance < shortest) [best, shortest] = [square, distance];
  }
  return best;
}

/** @type {Map<string, (squares: HTMLElement[], from: HTMLElement) => HTMLElement | undefined>} */
const MAP_MOVES = new Map([
  ["ArrowLeft", (squares, from) => squares[squares.indexOf(from) - 1]],
  ["ArrowRight", (squares, from) => squares[squares.indexOf(from) + 1]],
  ["ArrowUp", (squares, from) => squareInLine(squares, from, -1)],
  ["ArrowDown", (squares, from) => squareInLine(squares, from, 1)],
  ["Home", (squares) => squares[0]],
  ["End", (squares) => squares.at(-1)],
]);

/** @param {EventTarget | null} target */
function asSquare(target) {
  return target instanceof HTMLElement && target.matches(".squares > .mark") ? target : undefined;
}

/** @param {HTMLElement | undefined} square */
function showTip(square) {
  const tip = part("map-tip");
  tip.hidden = !square;
  if (!square) return;
  tip.textContent = square.getAttribute("aria-label");
  const box = square.getBoundingClientRect();
  const frame = part("map").getBoundingClientRect();
  tip.style.left = "0";
  const centred = box.left - frame.left + (box.width - tip.offsetWidth) / 2;
  tip.style.left = `${Math.max(0, Math.min(centred, frame.width - tip.offsetWidth))}px`;
  tip.style.top = `${box.top - frame.top - tip.offsetHeight - 6}px`;
}

/**
 * The whole map is one stop for the Tab key, and the arrow keys move within it.
 * @param {HTMLElement} area
 */
function steerMap(area) {
  area.addEventListener("keydown", (event) => {
    const from = asSquare(event.target);
    const move = MAP_MOVES.get(event.key);
    if (event.key === "Escape") showTip(undefined);
    if (!from || !move || event.altKey || event.metaKey) return;
    event.preventDefault();
    move([...area.querySelectorAll("button")].filter(asSquare), from)?.focus();
  });
  area.addEventListener("focusin", (event) => {
    const square = asSquare(event.target);
    showTip(square?.matches(":focus-visible") ? square : undefined);
    if (!square) return;
    area.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    square.tabIndex = 0;
  });
  area.addEventListener("mouseover", (event) => showTip(asSquare(event.target)));
  for (const type of ["focusout", "mouseleave"]) area.addEventListener(type, () => showTip(undefined));
}

/**
 * @template Item
 * @param {Child} name
 * @param {string} note
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} drawSquare
 */
function drawMapCard(name, note, items, drawSquare) {
  const head = element("div", "rack-head", element("h3", "", name), element("span", "muted", note));
  const squares = fillInBatches(element("div", "squares"), items, FIRST_SQUARES, drawSquare);
  return element("div", items.length > NARROW_GROUP ? "panel rack wide" : "panel rack", head, squares);
}

/**
 * @param {Routes} routes
 * @param {MapGroup} group
 */
function drawMapGroup(routes, { name, nodes, gpus }) {
  const usable = sum(gpus, (gpu) => Number(gpu.usable));
  const note = gpus.length ? `${showNumber(usable)} of ${showCount(gpus.length, "GPU")} usable` : "no GPUs";
  const ordered =
    nodes.length > FIRST_SQUARES ? VERDICTS.flatMap((each) => nodes.filter(({ verdict }) => verdict === each)) : nodes;
  return drawMapCard(name ? value(name) : element("i", "", "Not set"), note, ordered, (node) => {
    const square = button(`mark ${node.verdict}`, () => routes.openNode(node));
    const words = [VERDICT_NAMES[node.verdict], ...heededCodes(node.findings).slice(0, 3)].join(", ");
    square.setAttribute("aria-label", `${legible(node.id, LONGEST_VALUE)}: ${legible(words, LONGEST_VALUE)}`);
    square.tabIndex = -1;
    return square;
  });
}

/**
 * Without a document a node has no labels, so these make a group of their own.
 * @param {string[]} ids
 */
function drawMissingGroup(ids) {
  return drawMapCard(element("i", "", VERDICT_NAMES.missing), showCount(ids.length, "node"), ids, (id) => {
    const square = element("span", "mark missing");
    square.setAttribute("role", "img");
    square.setAttribute("aria-label", `${legible(id, LONGEST_VALUE)}: ${VERDICT_NAMES.missing}`);
    return square;
  });
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 * @param {Row[]} rows
 */
function drawMap(fleet, routes, rows) {
  const area = part("map-groups");
  const chooser = typedPart("map-key", HTMLSelectElement);
  const order = typedPart("map-order", HTMLSelectElement);
  const keys = listMapKeys(fleet.nodes);
  for (const [label, alike] of groupBy(keys, (key) => (key.isLabel ? "Labels" : "Other values"))) {
    const group = Object.assign(element("optgroup", ""), { label });
    for (const key of alike) group.append(new Option(legible(key.name, 40)));
    chooser.append(group);
  }
  chooser.selectedIndex = chooseMapKey(keys, fleet.nodes);

  function redraw(mayReorder = false) {
    const key = keys[chooser.selectedIndex];
    if (!key) return;
    // A failing node must not be among those that wait behind "Show more".
    if (mayReorder && new Set(fleet.nodes.map((node) => key.of(node))).size > FIRST_GROUPS) order.value = "worst";
    const groups = groupForMap(rows, key, order.value === "worst");
    const fitsOnPaper = groups.length <= FIRST_GROUPS && fleet.nodes.length <= MOST_ON_PAPER;
    part("map-on-paper").replaceChildren(...(fitsOnPaper ? [] : listFailingGroups(groups)));
    fillInBatches(area, groups, FIRST_GROUPS, (group) => drawMapGroup(routes, group));
    const missing = fleet.total > fleet.nodes.length ? [drawMissingGroup(fleet.missing ?? [])] : [];
    if (groups.length > FIRST_GROUPS || order.value === "worst") area.prepend(...missing);
    else area.append(...missing);
    area.querySelector("button.mark")?.setAttribute("tabindex", "0");
  }
  chooser.addEventListener("change", () => redraw(true));
  order.addEventListener("change", () => redraw());
  const present = VERDICTS.filter((verdict) =>
    verdict === "missing" ? fleet.total > fleet.nodes.length : fleet.legend[verdict].count,
  );
  part("legend").append(...present.map((verdict) => drawVerdictCount(fleet, routes, verdict)));
  steerMap(area);
  redraw(true);
}
