// 10,000 nodes, of which the page draws only some at a time.
"use strict";
const assert = require("node:assert/strict");
const { pageTests, column, print } = require("./browser.js");

const test = pageTests();

test("the map starts with the worst racks, and the search covers every GPU", async (page) => {
  assert.equal(await page.locator(".rack").count(), 48);
  assert.equal(await page.locator(".rack:has(.failing)").count(), 48);
  await page.getByRole("button", { name: "Show more (577 not shown)" }).click();
  assert.equal(await page.locator(".rack").count(), 248);
  assert.equal(await page.$eval(":focus", (square) => square.matches(".rack:nth-child(49) .mark")), true);
  await page.selectOption("#map-key", "Product");
  assert.equal(await page.locator(".squares .mark").count(), 256);
  assert.equal(await page.locator(".squares .failing").count(), 200);
  await page.fill("#search", "gpu09999");
  assert.deepEqual(await column(page, "Node"), Array(8).fill("gpu09999"));
});

test("on paper it is a summary of a few pages, with every failing rack and no split number", async (page) => {
  const pages = await print(page);
  assert.ok(pages.length <= 6, `${pages.length} pages`);
  const text = pages.join("");
  assert.equal(text.match(/r\d{3}: 1 of 16 failing/g).length, 200);
  const numbers = new Set(text.match(/\b\d{5}\b/g));
  for (let number = 0; number < 10000; number++) {
    if (number % 50 === 7 || number % 10 === 3) assert.ok(numbers.has(String(number).padStart(5, "0")), `${number}`);
  }
});
