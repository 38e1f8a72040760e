// Showing and copying a host list.
"use strict";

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
 * @returns {{list: HTMLElement, notes: Child[], copy: Child}}
 */
function drawHostList({ hosts: text, omitted: others }, subject, label = "Copy") {
  const list = element("code", "hosts");
  // A line may break after a comma, and a selection still gives the list unchanged.
  for (const piece of text.split(/(?<=,)/)) list.append(element("span", "", piece));
  list.hidden = !text;
  const open = button("more", () => list.classList.add("whole"), "Show the whole list");
  open.hidden = true;
  new ResizeObserver(() => (open.hidden = list.scrollHeight <= list.clientHeight + 1)).observe(list);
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
  return { list, notes: [open, omitted], copy: text !== "" && copy };
}

/**
 * A button for a list that is not shown.
 * @param {Who} who
 * @param {string} subject
 */
function drawCopyAll(who, subject) {
  const { list, copy } = drawHostList(who, subject, "Copy all");
  list.hidden = true;
  return copy ? [copy, list] : [];
}
