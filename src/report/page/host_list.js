// Showing and copying a host list.
"use strict";

const MOST_BREAKS = 200;

/**
 * @param {string} text
 * @param {HTMLElement} shown is selected if the browser refuses the clipboard
 */
async function copyText(text, shown) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    shown.hidden = false;
    getSelection()?.selectAllChildren(shown);
    return document.execCommand("copy");
  }
}

/**
 * @param {Who} who
 * @param {string} subject for a screen reader
 * @returns {{list: HTMLElement, omitted: Child, copy: Child}}
 */
function drawHostList({ hosts: text, omitted: others }, subject, label = "Copy") {
  const list = element("code", "hosts");
  // A line may break after a comma, and a selection still gives the list unchanged.
  const pieces = text.split(/(?<=,)/);
  for (const piece of pieces.slice(0, MOST_BREAKS)) list.append(piece, element("wbr", ""));
  list.append(pieces.slice(MOST_BREAKS).join(""));
  list.hidden = !text;
  const examples = others.slice(0, 3).flatMap((id) => [" ", value(id, "chip")]);
  const omitted =
    others.length > 0 &&
    element("p", "note", `Not a host name, and so not copied (${showNumber(others.length)}):`, ...examples);
  const copy = button("copy", async () => {
    copy.textContent = (await copyText(text, list)) ? "Copied" : "Selected";
    part("announcement").textContent = `${copy.textContent} the host list of ${legible(subject, LONGEST_VALUE)}`;
    setTimeout(() => (copy.textContent = label), 2000);
  }, label);
  copy.setAttribute("aria-label", `${label}: ${legible(subject, LONGEST_VALUE)}`);
  return { list, omitted, copy: text !== "" && copy };
}
