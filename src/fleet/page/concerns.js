// What needs action, worked out from the fleet: concerns, each with the cases in which nodes have it.
"use strict";

/**
 * @typedef {object} Case Nodes that have a concern in the same way.
 * @property {string} title
 * @property {string[]} detail Words and values from documents in turn, starting with words.
 * @property {string[]} ids
 *
 * @typedef {object} Concern
 * @property {string} key
 * @property {string} title
 * @property {Verdict | "notice"} mark
 * @property {Case[]} cases
 * @property {string[]} ids
 *
 * @typedef {{node: FleetNode, finding: Finding}} Sighting
 */

/** @param {Place[]} places */
function idsOf(places) {
  return places.map((place) => place.node_id);
}

/** @param {Finding} finding */
function isOfBaseline(finding) {
  return finding.code.startsWith("baseline_");
}

/**
 * @param {Fleet} fleet
 * @param {(finding: Finding) => boolean} isWanted
 * @param {(finding: Finding) => string} keyOf
 * @param {(first: Sighting, all: Sighting[]) => Omit<Case, "ids">} describe
 * @returns {Case[]}
 */
function findingCases(fleet, isWanted, keyOf, describe) {
  const sightings = fleet.nodes.flatMap((node) =>
    node.findings.filter((finding) => !finding.ignored && isWanted(finding)).map((finding) => ({ node, finding })),
  );
  return [...groupBy(sightings, ({ finding }) => keyOf(finding)).values()].map((all) => ({
    ...describe(all[0], all),
    ids: [...new Set(all.map(({ node }) => node))].map((node) => node.id),
  }));
}

/**
 * @param {Fleet} fleet
 * @param {(finding: Finding) => boolean} isWanted
 */
function casesByCode(fleet, isWanted) {
  return findingCases(fleet, isWanted, (finding) => finding.code, ({ node, finding }, all) => {
    if (isOfBaseline(finding)) return { title: finding.code, detail: ["The rules are listed under Baseline."] };
    const isAlike = all.every((other) => other.finding.message === finding.message);
    return { title: finding.code, detail: isAlike ? ["", finding.message] : ["On ", node.id, ": ", finding.message] };
  });
}

/** @param {Fleet} fleet */
function baselineCases(fleet) {
  return findingCases(
    fleet,
    isOfBaseline,
    (finding) => JSON.stringify([finding.code, finding.profile, finding.message]),
    ({ finding }) => {
      const { code, path, expected, actual, profile = "", message } = finding;
      const found = actual === undefined ? ["Could not be read. Profile "] : ["Found ", actual, ". Profile "];
      const verb = code === "baseline_mismatch" ? " requires " : " expects ";
      return { title: path ?? code, detail: expected ? [...found, profile, verb, expected, "."] : ["", message] };
    },
  );
}

/**
 * @param {Fleet} fleet
 * @returns {Case[]}
 */
function outlierCases({ report }) {
  return [...report.outliers, ...report.splits].map((outlier) => ({
    title: outlier.field,
    detail: [
      "Found ",
      outlier.value,
      `, but ${showCount(outlier.usual_node_count, "peer")} ${outlier.usual_node_count === 1 ? "has" : "have"} `,
      outlier.usual_value,
      " (",
      [outlier.product, outlier.model].filter(Boolean).join(", "),
      ").",
    ],
    ids: idsOf(outlier.nodes),
  }));
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {string[]} ids
 * @returns {Case[]}
 */
function caseIfAny(title, detail, ids) {
  return ids.length ? [{ title, detail: [detail], ids }] : [];
}

/**
 * @param {Fleet} fleet
 * @returns {Case[]}
 */
function incompleteCases({ report }) {
  const bySources = groupBy(report.incomplete, (place) =>
    place.sources.map(({ source, status }) => `${source} ${status}`).join(", "),
  );
  return [
    ...[...bySources].flatMap(([sources, places]) =>
      caseIfAny(sources || "Incomplete document", "GPUs or values may be missing.", idsOf(places)),
    ),
    ...caseIfAny("GPUs in an unknown state", "No source could check them.", idsOf(report.unknown_gpus)),
  ];
}

/**
 * @param {Fleet} fleet
 * @returns {Case[]}
 */
function conflictCases({ report }) {
  const sharedIds = [...groupBy(report.id_conflicts, (place) => place.node_id).values()].map((places) => ({
    title: "One id on several servers",
    detail: [
      "Give each its own --node-id. Serial numbers: ",
      places.map((place) => place.host_serial ?? "unknown").join(", "),
    ],
    ids: idsOf(places),
  }));
  const byNodes = groupBy(report.duplicate_uuids, ({ places }) => JSON.stringify(idsOf(places)));
  const sharedCards = [...byNodes.values()].map(([first, ...others]) => ({
    title: others.length ? `${showCount(others.length + 1, "GPU")} on several nodes` : "One GPU on several nodes",
    detail: ["A card has moved, or a document was cloned: ", first.uuid, others.length ? " and others" : ""],
    ids: [...new Set(idsOf(first.places))],
  }));
  const ahead = "The node's clock is wrong. Nothing tells how old its document is.";
  return [...sharedIds, ...sharedCards, ...caseIfAny("Dated in the future", ahead, idsOf(report.clock_ahead))];
}

/** @type {(Omit<Concern, "cases" | "ids"> & {find: (fleet: Fleet) => Case[]})[]} */
const CONCERNS = [
  { key: "failing", title: "Failing", mark: "failing", find: (fleet) => casesByCode(fleet, fails) },
  {
    key: "missing",
    title: "Never reported",
    mark: "missing",
    find: (fleet) => caseIfAny("No document", "Expected, but not among the documents.", fleet.missing),
  },
  {
    key: "stale",
    title: "Stale",
    mark: "stale",
    find: ({ report, stale_seconds }) =>
      caseIfAny(`Older than ${showDuration(stale_seconds)}`, "Their GPUs do not count as usable.", idsOf(report.stale)),
  },
  {
    key: "unverified",
    title: "Unverified",
    mark: "unverified",
    find: ({ report }) =>
      caseIfAny("Neither passing nor failing", "gpuinv could not see enough to tell.", report.unverified_nodes),
  },
  { key: "incomplete", title: "Incomplete", mark: "warning", find: incompleteCases },
  { key: "baseline", title: "Baseline", mark: "warning", find: baselineCases },
  {
    key: "warnings",
    title: "Warnings",
    mark: "warning",
    find: (fleet) => casesByCode(fleet, (finding) => !fails(finding) && !isOfBaseline(finding)),
  },
  { key: "outliers", title: "Outliers", mark: "notice", find: outlierCases },
  { key: "conflicts", title: "Conflicts", mark: "notice", find: conflictCases },
  {
    key: "unexpected",
    title: "Not expected",
    mark: "notice",
    find: ({ report }) =>
      caseIfAny("Not on the list", "--expect-nodes does not name them.", report.unexpected_nodes ?? []),
  },
  {
    key: "unused",
    title: "Unused profiles",
    mark: "notice",
    find: ({ report }) =>
      report.unused_profiles.map((name) => ({ title: name, detail: ["Its match fits no node."], ids: [] })),
  },
  {
    key: "unread",
    title: "Unread files",
    mark: "notice",
    find: ({ report }) =>
      report.bad_files.map(({ file, message }) => ({
        title: file,
        detail: ["", message.startsWith(`${file}: `) ? message.slice(file.length + 2) : message],
        ids: [],
      })),
  },
];

/**
 * The most urgent first, and within each the case with the most nodes first.
 * @param {Fleet} fleet
 * @returns {Concern[]}
 */
function findConcerns(fleet) {
  return CONCERNS.map(({ find, ...concern }) => {
    const cases = find(fleet).sort((a, b) => b.ids.length - a.ids.length);
    return { ...concern, cases, ids: [...new Set(cases.flatMap((each) => each.ids))] };
  }).filter((concern) => concern.cases.length);
}
