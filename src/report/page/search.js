// Finding rows by the words of a query. A value that is a word comes before one that only holds it.
"use strict";

/**
 * @typedef {[name: string, text: string | undefined]} Field
 * @typedef {{text: string, isHost: ((id: string) => boolean) | undefined}} Word
 */

/** Few digits are in many a UUID, so a part of one counts least. */
const RANKS = { exact: 0, part: 1, partOfUuid: 2, none: 3 };

/**
 * @param {FleetNode} node
 * @returns {Field[]}
 */
function fieldsOfNode(node) {
  const codes = heededCodes(node.findings.filter((finding) => !node.gpus.some(({ id }) => id === finding.gpu_id)));
  /** @type {(name: string, texts: (string | undefined)[]) => Field[]} */
  const each = (name, texts) => texts.map((text) => [name, text]);
  const losses = node.findings.filter(({ code }) => code.endsWith("_missing"));
  const nicNames = node.nics.flatMap((nic, index) => [
    ...[nic.id, nic.rdma_device, node.cards[node.gpus.length + index]?.serial],
    ...(nic.interfaces ?? []),
  ]);
  return [
    ["Node", node.id],
    ["Status", node.verdict],
    ["Host serial", node.serial],
    ["Product", node.host.product],
    ...each("Label", [...node.labels].map(([name, text]) => `${name}=${text}`)),
    ...each("Label", [...node.labels.values()]),
    ...each("Finding", codes),
    ...each("Missing card", losses.map(({ message }) => message)),
    ...each("NIC", nicNames),
  ];
}

/**
 * @param {Row} row
 * @returns {Field[]}
 */
function fieldsOfGpu({ node, gpu, serial, card }) {
  if (!gpu) return [];
  return [
    ["Serial", serial],
    ["Chip serial", card.chip_serial],
    ["Chassis", card.chassis?.serial],
    ["GPU", gpu.id],
    ["Model", gpu.model],
    ["Driver", gpu.driver?.version],
    ["VBIOS", gpu.vbios_version],
    ...listStates(node, gpu).map((text) => /** @type {Field} */ (["State", text])),
  ];
}

/**
 * @param {Row} row
 * @returns {Field[]}
 */
function fieldsOfUuids({ uuid, card }) {
  return [["UUID", uuid], ...(card.partitions ?? []).map((each) => /** @type {Field} */ (["MIG", each.uuid]))];
}

/**
 * A test of a node's id against a host list such as gpu[01-04,07],login1; nothing for another word.
 * @param {string} word
 */
function readHostList(word) {
  if (!/[[,]/.test(word) || !/^([\w.,-]|\[\d+(-\d+)?(,\d+(-\d+)?)*\])+$/.test(word)) return undefined;
  const patterns = (word.match(/([^,[]|\[.*?\])+/g) ?? []).map((name) => ({
    shape: new RegExp(`^${name.replaceAll(".", "\\.").replace(/\[.*?\]/g, "(\\d+)")}($|\\.)`),
    ranges: [...name.matchAll(/\[(.*?)\]/g)].map(([, list = ""]) => list.split(",").map((each) => each.split("-"))),
  }));
  /** @type {(digits: string, range: string[]) => boolean} */
  const isIn = (digits, [from = "", to = from]) =>
    +digits >= +from && +digits <= +to && digits === String(+digits).padStart(from.length, "0");
  return (/** @type {string} */ id) =>
    patterns.some(({ shape, ranges }) => {
      const found = shape.exec(id.toLowerCase());
      return found && ranges.every((list, index) => list.some((range) => isIn(found[index + 1] ?? "", range)));
    });
}

/**
 * @param {string} query
 * @returns {Word[]}
 */
function readQuery(query) {
  const texts = query.toLowerCase().split(/\s+/).filter(Boolean);
  return texts.map((text) => ({ text, isHost: readHostList(text) }));
}

/**
 * Returns the search: the rows that hold each word, in themselves or in their node, the best first.
 * @returns {(rows: Row[], words: Word[]) => Row[]}
 */
function makeSearch() {
  /**
   * @template Owner
   * @param {(owner: Owner) => Field[]} fieldsOf
   * @returns {(owner: Owner) => string} its values, each between two line ends
   */
  function joined(fieldsOf) {
    /** @type {Map<Owner, string>} */
    const texts = new Map();
    const join = (/** @type {Owner} */ owner) => `\n${fieldsOf(owner).map(([, text]) => text).join("\n")}\n`;
    return (owner) => texts.get(owner) ?? texts.set(owner, join(owner).toLowerCase()).get(owner) ?? "";
  }
  const [ofNode, ofGpu, ofUuids] = [joined(fieldsOfNode), joined(fieldsOfGpu), joined(fieldsOfUuids)];
  /** @type {(text: string, word: string, asPart: number) => number} */
  const rankIn = (text, word, asPart) =>
    !text.includes(word) ? RANKS.none : text.includes(`\n${word}\n`) ? RANKS.exact : asPart;
  return (rows, words) => {
    /** @type {Row[][]} */
    const ranked = [[], [], []];
    /** @type {Map<FleetNode, number[]>} */
    const ofNodes = new Map();
    for (const row of rows) {
      const { node } = row;
      const shared =
        ofNodes.get(node) ??
        words.map(({ text, isHost }) => (isHost?.(node.id) ? RANKS.exact : rankIn(ofNode(node), text, RANKS.part)));
      ofNodes.set(node, shared);
      let worst = RANKS.exact;
      words.forEach(({ text }, index) => {
        const own = Math.min(rankIn(ofGpu(row), text, RANKS.part), rankIn(ofUuids(row), text, RANKS.partOfUuid));
        worst = Math.max(worst, Math.min(own, shared[index] ?? RANKS.none));
      });
      ranked[worst]?.push(row);
    }
    return ranked.flat();
  };
}

/**
 * The whole of each value in which a word was found, with the word marked.
 * @param {Row} row
 * @param {Word[]} words
 */
function drawMatch(row, words) {
  const fields = [...fieldsOfNode(row.node), ...fieldsOfGpu(row), ...fieldsOfUuids(row)];
  const matches = words.map(({ text: typed, isHost }) => {
    const word = isHost?.(row.node.id) ? row.node.id.toLowerCase() : typed;
    const exact = fields.find(([, text]) => text?.toLowerCase() === word);
    const [name, text = ""] = exact ?? fields.find(([, each]) => each?.toLowerCase().includes(word)) ?? [""];
    const at = text.toLowerCase().indexOf(word);
    const [before, found, after] = [[0, at], [at, at + word.length], [at + word.length]].map((ends) =>
      legible(text.slice(...ends), LONGEST_VALUE),
    );
    const shown = element("bdi", "mono", before, element("mark", exact ? "exact" : "", found), after);
    return element("div", "match", element("span", "muted", exact ? name : `In ${name}`), shown);
  });
  return element("div", "", ...matches);
}
