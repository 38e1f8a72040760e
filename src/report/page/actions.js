// The headline, and the section of what needs action.
"use strict";

/**
 * The ways from one section to another.
 * @typedef {object} Routes
 * @property {(node: FleetNode, gpu?: Gpu) => void} openNode
 * @property {(name: string, who: Who) => void} listNodes
 */

const FIRST_CASES = 8;

/** @param {Case} each */
function drawCaseText({ title, detail }) {
  const pieces = detail.map((text, index) => (index % 2 ? element("bdi", "", text) : text));
  return element("div", "case-text", value(title, "case-title"), element("p", "", ...pieces));
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 * @param {Case} each
 */
function drawCase(fleet, routes, each) {
  if (!each.who.count) return element("div", "case wide", drawCaseText(each));
  const { list, omitted, copy } = drawHostList(each.who, each.title);
  const nodes = each.who.nodes.flatMap((place) => fleet.nodes[place] ?? []);
  const only = nodes.length === 1 && nodes[0];
  const label = only ? "Details" : "List";
  const show = button("show", () => (only ? routes.openNode(only) : routes.listNodes(each.title, each.who)), label);
  show.setAttribute("aria-label", `${label}: ${legible(each.title, LONGEST_VALUE)}`);
  return element(
    "div",
    "case",
    drawCaseText(each),
    element("span", "case-count", showCount(each.who.count, "node")),
    element("div", "case-hosts", list, omitted),
    element("div", "case-buttons", copy, nodes.length > 0 && show),
  );
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 * @param {Concern} concern
 */
function drawConcern(fleet, routes, concern) {
  const { who, cases, title } = concern;
  const { count } = who;
  const head = element("div", "concern-head", element("h3", "", badge(concern.mark, title)));
  if (count) head.append(element("span", "concern-count", showCount(count, "node")));
  if (count && cases.length > 1) {
    const { list, copy } = drawHostList(who, title, "Copy all");
    list.hidden = true;
    if (copy) head.append(copy, list);
  }
  const body = fillInBatches(element("div", "cases"), cases, FIRST_CASES, (each) => drawCase(fleet, routes, each));
  const made = element("div", "concern", head, body);
  made.id = `concern-${concern.key}`;
  return made;
}

/**
 * @param {Fleet} fleet
 * @returns {[Verdict | "notice", string]}
 */
function sumUp(fleet) {
  const { concerns } = fleet;
  const total = fleet.nodes.length + fleet.missing.length;
  if (!total) return ["notice", "No nodes to report on"];
  const worst = concerns[0]?.mark;
  if (!worst) return ["passing", total === 1 ? "The node passes" : `All ${showCount(total, "node")} pass`];
  const { count } = fleet.action;
  if (!count) {
    const isUnread = concerns.some(({ key }) => key === "unread");
    return [worst, isUnread ? "Some files could not be read" : "A profile fits no node"];
  }
  const failing = fleet.legend.failing.count;
  const lead = `${showNumber(count)} of ${showCount(total, "node")} ${count === 1 ? "needs" : "need"} action`;
  return [worst, failing ? `${lead}, ${showNumber(failing)} failing` : lead];
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 */
function drawActions(fleet, routes) {
  const { concerns } = fleet;
  part("headline").append(badge(...sumUp(fleet)));
  const calm = fleet.nodes.length ? "Nothing needs action." : "There are no documents to judge.";
  part("action-groups").append(...concerns.map((concern) => drawConcern(fleet, routes, concern)));
  if (!concerns.length) part("action-groups").append(element("p", "empty", calm));

  const ignored = sum(fleet.nodes, (node) => sum(node.findings, (finding) => Number(finding.ignored === true)));
  part("ignored").textContent = `Left out: ${showCount(ignored, "ignored finding")}. A node's details show its own.`;
  part("ignored").hidden = !ignored;

  // Paper has no button to press.
  addEventListener("beforeprint", () => {
    for (const more of document.querySelectorAll("button")) if (more.matches("#actions .more")) more.click();
  });
}
