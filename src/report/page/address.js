// What the reader is looking at, kept in the page's address, so that Back and a reload find it again.
"use strict";

/**
 * @typedef {object} View
 * @property {string} search
 * @property {Listing | undefined} list The only nodes that the table shows.
 * @property {FleetNode | undefined} node The one whose details are open.
 * @property {Gpu | undefined} gpu The one that stands out in them.
 */

/**
 * @param {Fleet} fleet
 * @param {string | null} id
 */
function serversNamed(fleet, id) {
  return fleet.nodes.filter((node) => node.id === id);
}

/**
 * By name, so that an address means the same in tomorrow's report.
 * @param {Fleet} fleet
 * @param {string | null} name
 */
function listsNamed(fleet, name) {
  return fleet.lists.filter((list) => list.name === name);
}

/**
 * @param {Fleet} fleet
 * @returns {View}
 */
function readAddress(fleet) {
  const words = new URLSearchParams(location.hash.slice(1));
  const node = serversNamed(fleet, words.get("node"))[Number(words.get("server") ?? 1) - 1];
  return {
    search: words.get("search") ?? "",
    list: listsNamed(fleet, words.get("list"))[Number(words.get("case") ?? 1) - 1],
    node,
    gpu: node?.gpus.find(({ id }) => id === words.get("gpu")),
  };
}

/**
 * @param {Fleet} fleet
 * @param {View} view
 * @param {boolean} isStep whether Back should return to the view before
 */
function writeAddress(fleet, { search, list, node, gpu }, isStep) {
  const words = new URLSearchParams();
  const server = node ? serversNamed(fleet, node.id).indexOf(node) : 0;
  const place = list ? listsNamed(fleet, list.name).indexOf(list) : 0;
  if (search) words.set("search", search);
  if (list) words.set("list", list.name);
  if (place) words.set("case", String(place + 1));
  if (node) words.set("node", node.id);
  if (server) words.set("server", String(server + 1));
  if (node && gpu) words.set("gpu", gpu.id);
  const address = location.href.replace(/(#.*)?$/, () => (String(words) ? `#${words}` : ""));
  try {
    history[isStep && address !== location.href ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // A mail program's preview may not let the page change its address, and the page works without one.
  }
}
