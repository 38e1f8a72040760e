// Building the page's elements. Every string becomes a text node, so no value is ever read as markup.
"use strict";

/** @typedef {Node | string | false | undefined} Child */

const LONGEST_VALUE = 120;
const LONGEST_MESSAGE = 600;
/** How many entries a press of "Show more" adds to a list. */
const BATCH = 200;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) {
    if (child) made.append(typeof child === "string" ? legible(child, LONGEST_MESSAGE) : child);
  }
  return made;
}

/**
 * An element of report.html.
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
function typedPart(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
function part(id) {
  return typedPart(id, HTMLElement);
}

/**
 * A value from a document. It keeps its direction of writing to itself.
 * @param {string | undefined} text
 */
function value(text, className = "") {
  return text ? element("bdi", className, legible(text, LONGEST_VALUE)) : element("span", "muted", "–");
}

/**
 * @param {string} className
 * @param {() => void} press
 * @param {Child[]} children
 */
function button(className, press, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", press);
  return made;
}

/**
 * A shape and a colour for a verdict.
 * @param {Verdict | "notice"} verdict
 */
function mark(verdict) {
  const made = element("span", `mark ${verdict}`);
  made.setAttribute("aria-hidden", "true");
  return made;
}

/**
 * @param {Verdict | "notice"} verdict
 * @param {Child[]} words
 */
function badge(verdict, ...words) {
  return element("span", "badge", mark(verdict), ...words);
}

/**
 * @param {number} share from 0 to 1
 */
function bar(share, className = "") {
  const filled = element("span", className);
  filled.style.width = `${share * 100}%`;
  return element("span", "bar", share > 0 && filled);
}

/**
 * @param {string} name for a screen reader
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
function scrollingTable(name, headings, rows) {
  const head = element("thead", "", element("tr", "", ...headings.map((text) => element("th", "", text))));
  const body = element("tbody", "");
  for (const cells of rows) body.append(tableRow(headings, cells));
  const made = element("div", "scroller", element("table", "", head, body));
  made.tabIndex = 0;
  made.setAttribute("role", "region");
  made.setAttribute("aria-label", name);
  return made;
}

/**
 * @param {string[]} headings A phone has no room for columns, and shows these beside the values.
 * @param {Child[]} cells
 */
function tableRow(headings, cells) {
  const row = element("tr", "");
  cells.forEach((cell, index) => (row.appendChild(element("td", "", cell)).dataset.heading = headings[index]));
  return row;
}

/**
 * Fills a list with its first items, and a button that adds more.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {number} firstCount
 * @param {(item: Item) => HTMLElement} draw
 */
function fillInBatches(list, items, firstCount, draw) {
  let count = Math.min(firstCount, items.length);
  const more = button("more", () => {
    const added = items.slice(count, count + BATCH).map(draw);
    const hasFocus = document.activeElement === more;
    count += added.length;
    more.before(...added);
    if (hasFocus) (added[0]?.querySelector("button") ?? added[0])?.focus();
    offer();
  });
  function offer() {
    more.textContent = `Show more (${showNumber(items.length - count)} not shown)`;
    if (count === items.length) more.remove();
  }
  list.replaceChildren(...items.slice(0, count).map(draw), more);
  offer();
  return list;
}
