// The headline, and the sections of what needs action and what is only worth a look.
"use strict";

/**
 * The ways from one section to another.
 * @typedef {object} Routes
 * @property {(node: FleetNode, gpu?: Gpu) => void} openNode
 * @property {(who: Who | undefined) => void} listNodes
 * @property {(text: string) => void} search
 * @property {() => void} closeNode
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
  const { list, notes, copy } = drawHostList(each.who, each.title);
  const nodes = each.who.nodes.flatMap((place) => fleet.nodes[place] ?? []);
  const only = nodes.length === 1 && nodes[0];
  const label = only ? "Details" : "List";
  const show = button("show", () => (only ? routes.openNode(only) : routes.listNodes(each.who)), label);
  show.setAttribute("aria-label", `${label}: ${legible(each.title, LONGEST_VALUE)}`);
  return element(
    "div",
    "case",
    drawCaseText(each),
    element("span", "case-count", showCount(each.who.count, "node")),
    element("div", "case-hosts", list, ...notes),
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
  if (cases.length > 1) head.append(...drawCopyAll(who, title));
  const body = fillInBatches(element("div", "cases"), cases, FIRST_CASES, (each) => drawCase(fleet, routes, each));
  const made = element("div", "concern", head, body);
  made.id = `concern-${concern.key}`;
  return made;
}

/**
 * @param {Fleet} fleet
 * @returns {[Verdict | "notice", string]}
 */
function sumUp({ concerns, total, action: { count } }) {
  if (!total) return ["notice", "No nodes to report on"];
  const worst = concerns.find((concern) => concern.needs_action)?.mark;
  if (!worst) return ["passing", total === 1 ? "The node passes" : `All ${showCount(total, "node")} pass`];
  if (!count) return [worst, "Some files could not be read"];
  return [worst, `${showNumber(count)} of ${showCount(total, "node")} ${count === 1 ? "needs" : "need"} action`];
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 * @param {Verdict} verdict
 */
function drawVerdictCount({ legend }, routes, verdict) {
  const who = legend[verdict];
  const words = badge(verdict, VERDICT_NAMES[verdict], " ", element("b", "", showNumber(who.count)));
  const entry = who.nodes.length ? button("plain", () => routes.listNodes(who), words) : words;
  return element("li", who.count ? "" : "none", entry);
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 */
function drawActions(fleet, routes) {
  part("headline").append(badge(...sumUp(fleet)));
  const knowsMissing = fleet.missing && !fleet.unpicked_count;
  const counted = VERDICTS.slice(0, VERDICTS.indexOf("passing")).filter((each) => each !== "missing" || knowsMissing);
  part("counts").append(...counted.map((verdict) => drawVerdictCount(fleet, routes, verdict)));
  part("copy-action").append(...drawCopyAll(fleet.action, "Needs action"));
  for (const concern of fleet.concerns) {
    part(concern.needs_action ? "action-groups" : "notice-groups").append(drawConcern(fleet, routes, concern));
  }
  const calm = fleet.nodes.length ? "Nothing needs action." : "There are no documents to judge.";
  if (!part("action-groups").firstChild) part("action-groups").append(element("p", "empty", calm));
  part("notices").hidden = !part("notice-groups").firstChild;

  const ignored = sum(fleet.nodes, (node) => sum(node.findings, (finding) => Number(finding.ignored === true)));
  part("ignored").textContent = `Left out: ${showCount(ignored, "ignored finding")}. A node's details show its own.`;
  part("ignored").hidden = !ignored;

  // Paper has no button to press.
  addEventListener("beforeprint", () => {
    const next = () => document.querySelector("#actions .cases > .more");
    for (let more = next(); more instanceof HTMLElement; more = next()) more.click();
  });
}
