// A month's archive.
"use strict";
const assert = require("node:assert/strict");
const { pageTests } = require("./browser.js");

pageTests()("the page shows the usable GPUs of each day, and the week's changes", async (page) => {
  const days = await page.$$eval(".day", (all) => all.map((day) => day.title.slice(12)));
  assert.deepEqual([days.length, days[0], days[12]], [30, "896 of 896 GPUs usable", "768 of 896 GPUs usable"]);
  assert.match(await page.textContent("#changes"), /gpu\[040-042\].*2\.4\.4 -> 2\.3\.5|gpu040.*2\.4\.4 -> 2\.3\.5/);
  assert.doesNotMatch(await page.textContent("#changes"), /lost/);
});
