// The totals, the models, and the versions as bars.
"use strict";

const FIRST_BARS = 6;
const FIRST_CHARTS = 12;

/**
 * @param {string} name
 * @param {string} figure
 * @param {Child[]} below
 */
function drawFigure(name, figure, ...below) {
  return element("div", "panel", element("dt", "", name), element("dd", "figure", figure), element("dd", "", ...below));
}

/**
 * Rounded down, so that 100% means all.
 * @param {number} count
 * @param {number} total
 */
function showShare(count, total) {
  return total ? `${Math.floor((count * 1000) / total) / 10}%` : "–";
}

/** @param {Fleet} fleet */
function drawTotals({ nodes, total: expected, summary, models, legend }) {
  const { gpu_count: gpus, usable_gpu_count: usable, document_count: documents } = summary;
  const passing = legend.passing.count;
  const memory = sum(nodes, (node) => sum(node.gpus, (gpu) => gpu.memory_bytes ?? 0));
  const absent = expected - nodes.length;
  const source = absent ? `${showNumber(absent)} more expected` : `from ${showCount(documents, "document")}`;
  /** @type {(count: number, total: number) => Child[]} */
  const share = (count, total) => [showShare(count, total), bar(count / total, "good")];
  part("figures").append(
    drawFigure("Nodes", showNumber(nodes.length), source),
    drawFigure("Nodes all clear", showNumber(passing), ...share(passing, nodes.length)),
    drawFigure("GPUs", showNumber(gpus), memory > 0 && `with ${showBytes(memory)} of memory`),
    drawFigure("Usable GPUs", showNumber(usable), ...share(usable, gpus)),
  );

  const rows = [...models]
    .sort((a, b) => b.gpu_count - a.gpu_count)
    .map(({ model, gpu_count, node_count, states }) => {
      const counts = Object.entries(states).filter(([, count]) => count);
      const text = counts.map(([state, count]) => `${showNumber(count)} ${state}`).join(", ");
      return [value(model ?? "Unknown model"), showNumber(gpu_count), showNumber(node_count), text];
    });
  if (!rows.length) return;
  part("models").append(element("div", "panel", scrollingTable("Models", ["Model", "GPUs", "Nodes", "States"], rows)));
}

/**
 * @param {Routes} routes
 * @param {Chart} chart
 */
function drawChart(routes, { title, subject, noun, bars }) {
  const total = sum(bars, (each) => each.count);
  const commonestFirst = [...bars].sort((a, b) => b.count - a.count);
  const drawn = fillInBatches(element("div", "bars"), commonestFirst, FIRST_BARS, ({ version, count, who }) =>
    button(
      "version",
      () => routes.listNodes(who),
      version ? value(version, "mono") : element("i", "", "Unknown"),
      element("span", "muted", showCount(count, noun), " in ", showCount(who.count, "node")),
      bar(count / total, version ? "" : "unknown"),
    ),
  );
  return element("div", "panel chart", element("h3", "", title, " ", subject && value(subject, "muted")), drawn);
}

/**
 * @param {Fleet} fleet
 * @param {Routes} routes
 */
function drawVersions({ charts }, routes) {
  fillInBatches(part("charts"), charts, FIRST_CHARTS, (chart) => drawChart(routes, chart));
  if (!charts.length) part("charts").append(element("p", "panel empty", "No document names a version."));
}
