// A healthy fleet in the middle of an upgrade.
"use strict";
const assert = require("node:assert/strict");
const { pageTests, texts } = require("./browser.js");

pageTests()("outliers stand apart, and need no action", async (page) => {
  assert.equal(await page.textContent("#headline"), "All 114 nodes pass");
  assert.equal(await page.textContent("#action-groups"), "Nothing needs action.");
  assert.deepEqual((await texts(page, "#notices .case .hosts")).sort(), ["gpu[001-010]", "gpu[011-020]"]);
  assert.equal(await page.locator("#trends").isVisible(), false);
});
