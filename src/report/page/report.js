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

/** The address is the view's, so a link to a section only scrolls. */
function steerSections() {
  for (const link of document.querySelectorAll("a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const section = Object.assign(part(link.hash.slice(1)), { tabIndex: -1 });
      section.scrollIntoView();
      section.focus({ preventScroll: true });
    });
  }
}

function start() {
  const fleet = unpackFleet(part("data").textContent ?? "");
  let view = readAddress(fleet);
  /** @param {View} next */
  function show(next) {
    view = next;
    table.show(view);
    showDetails(fleet, view);
  }
  /** @param {Partial<View>} change */
  function go(change, isStep = true) {
    writeAddress(fleet, { ...view, ...change }, isStep);
    show({ ...view, ...change });
  }
  /** @type {Routes} */
  const routes = {
    openNode: (node, gpu) => go({ node, gpu }),
    closeNode: () => go({ node: undefined }),
    // A search is of the whole fleet, and all its keys are one step.
    search(search) {
      go({ search, list: undefined }, !view.search);
      part("gpus").scrollIntoView();
    },
    listNodes(who) {
      go({ search: "", list: fleet.lists.find((list) => list.who === who) });
      part("gpus").scrollIntoView();
      part(who ? "filter-clear" : "search").focus({ preventScroll: true });
    },
  };
  const table = new GpuTable(fleet, routes);
  drawScope(fleet);
  drawActions(fleet, routes);
  drawTotals(fleet);
  drawTrends(fleet);
  drawMap(fleet, routes, table.all);
  drawVersions(fleet, routes);
  steerDetails(routes);
  steerSections();
  addEventListener("keydown", jumpToSearch);
  addEventListener("popstate", () => show(readAddress(fleet)));
  part("page").classList.toggle("no-nodes", !fleet.nodes.length);
  // Last, so that the summary stays if anything above fails.
  part("plain").remove();
  part("page").hidden = false;
  if (view.search || view.list) part("gpus").scrollIntoView();
  show(view);
}

start();
