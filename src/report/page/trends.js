// What an archive adds: the usable GPUs of each day, and the week's changes.
"use strict";

const FIRST_CHANGES = 8;

/** @param {Fleet} fleet */
function drawTrends({ days, changes = [], has_more_changes, as_of }) {
  part("trends").hidden = !days;
  if (!days) return;
  const most = Math.max(1, ...days.map((day) => day.gpu_count));
  const dateOf = (/** @type {number} */ index) => showTime(as_of - (days.length - 1 - index) * 86400).slice(0, 10);
  const columns = days.map(({ gpu_count, usable_gpu_count }, index) => {
    const [others, usable] = [element("span", ""), element("span", "good")];
    others.style.height = `${(100 * (gpu_count - usable_gpu_count)) / most}%`;
    usable.style.height = `${(100 * usable_gpu_count) / most}%`;
    const column = element("span", "day", others, usable);
    column.title = `${dateOf(index)}: ${showNumber(usable_gpu_count)} of ${showCount(gpu_count, "GPU")} usable`;
    column.setAttribute("role", "img");
    return column;
  });
  const counts = days.filter((day) => day.gpu_count).map((day) => day.usable_gpu_count);
  const range = counts.length ? `${showNumber(Math.min(...counts))} to ${showNumber(Math.max(...counts))} usable` : "";
  part("days").append(...columns);
  part("days-scale").append(...[dateOf(0), range, dateOf(days.length - 1)].map((text) => element("span", "", text)));
  const lines = has_more_changes ? [...changes, "There are more; gpuinv history --since 7d lists them all."] : changes;
  fillInBatches(part("changes"), lines.length ? lines : ["No changes."], FIRST_CHANGES, (line) =>
    element("p", "", element("bdi", "", line.replace(/T(\d\d:\d\d):\d\dZ/g, " $1").replace(/ {2,}/g, " · "))),
  );
}
