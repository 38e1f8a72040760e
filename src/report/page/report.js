// Starting the page. page.c puts the other scripts before this one.
"use strict";

/** @param {Fleet} fleet */
function drawScope({ as_of, summary, unpicked_count, version }) {
  const { node_count, gpu_count, usable_gpu_count } = summary;
  const usable = `${showNumber(usable_gpu_count)} of ${showCount(gpu_count, "GPU")} usable`;
  const scope = [
    `As of ${showTime(as_of)}`,
    node_count && `${usable} in ${showCount(node_count, "node")}`,
    unpicked_count && `${showCount(unpicked_count, "other node")} left out by --where`,
  ];
  part("scope").textContent = scope.filter(Boolean).join(" · ");
  part("colophon").textContent = `Written by gpuinv ${version}. All data is in this file, which makes no requests.`;
  document.title = `GPU fleet report, ${showTime(as_of)}`;
}

/** @param {KeyboardEvent} event */
function jumpToSearch(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  part("search").focus();
}

function start() {
  const fleet = unpackFleet(part("data").textContent ?? "");
  /** @type {Routes} */
  const routes = {
    openNode: (node, gpu) => openDetails(fleet, node, gpu),
    listNodes: (name, who) => table.listNodes(name, who),
  };
  const table = new GpuTable(fleet, routes);
  drawScope(fleet);
  drawActions(fleet, routes);
  drawTotals(fleet);
  drawMap(fleet, routes);
  drawVersions(fleet, routes);
  addEventListener("keydown", jumpToSearch);
  part("page").classList.toggle("no-nodes", !fleet.nodes.length);
  // Last, so that the summary stays if anything above fails.
  part("plain").remove();
  part("page").hidden = false;
  steerDetails(fleet, routes);
}

start();
