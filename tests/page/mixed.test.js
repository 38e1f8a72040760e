// A fleet of several vendors and many oddities, as an operator would use its page.
"use strict";
const assert = require("node:assert/strict");
const { PHONE, pageTests, texts, column, print } = require("./browser.js");

const test = pageTests();
const isInView = (locator) =>
  locator.evaluate((found) => {
    const box = found.getBoundingClientRect();
    return found.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
  });

async function find(page, query) {
  await page.fill("#search", query);
  return [...new Set(await column(page, "Node"))];
}

async function openFirst(page, query) {
  await page.fill("#search", query);
  await page.locator("#gpu-rows button").first().click();
}

test("the lists and counts are those of the data, and the first screen has the verdicts'", async (page) => {
  const about = JSON.parse(await page.textContent("#data")).pop();
  const cases = about.concerns.flatMap((concern) => concern.cases.slice(0, 8).map(({ who }) => who));
  assert.deepEqual(await texts(page, ".case .hosts"), cases.map((who) => who.hosts));
  assert.deepEqual((await texts(page, ".case-count")).map((text) => parseInt(text)), cases.map((who) => who.count));
  assert.deepEqual(await texts(page, "#counts li"), ["Failing 4", "Stale 2", "Unverified 1", "Warning 3"]);
  assert.ok(await isInView(page.locator("#counts")));
  assert.match(await page.textContent("#legend"), /Stale 2/);
  assert.match(await page.textContent("#concern-stale"), /Older than 84 hours.*gpu\[23-24\]/);
});

test("it shows what is missing, what is getting worse and what keeps coming back", async (page) => {
  assert.match(await page.textContent("#concern-lost"), /slot 9, serial GONE-1.*lost/);
  assert.match(await page.textContent("#concern-worsening"), /grown by 9.*wearing/);
  assert.match(await page.textContent("#concern-recurring"), /gpu_lost 3 times.*relapsing/);
  assert.match(await page.textContent("#concern-unverified"), /pci source.*blind/);
  assert.deepEqual(await find(page, "GONE-1"), ["lost"]);
});

test("a version's bar gives a host list, which can be read whole", async (page) => {
  await page.setViewportSize(PHONE.viewport);
  await page.getByRole("button", { name: /^570.86.15/ }).click();
  assert.match(page.url(), /#list=.*570\.86\.15/);
  await page.reload();
  const hosts = page.locator("#filter .hosts");
  assert.match(await hosts.textContent(), /^dgx-h100-production-cluster-\[0101,0103,.*,0219\]$/);
  assert.equal(await page.locator("#filter .copy").count(), 1);
  await page.locator("#filter").getByText("Show the whole list").click();
  assert.ok(await hosts.evaluate((list) => list.scrollHeight <= list.clientHeight + 1));
});

test(
  "on paper, that list takes the place of its rows",
  async (page) => {
    await page.getByRole("button", { name: /^570.86.15/ }).click();
    const [, after] = (await print(page)).join("").split("Only Driver 570.86.15, NVIDIA: 60 nodes");
    assert.match(after, /0101,.*0219\]/s);
    assert.doesNotMatch(after, /0000:18/);
  },
  {},
);

test("Back and a reload find the search and the list again", async (page) => {
  await openFirst(page, "gaudi");
  await page.evaluate(() => history.back());
  await page.locator("#details").waitFor({ state: "hidden" });
  assert.equal(await page.inputValue("#search"), "gaudi");
  await page.getByRole("link", { name: "Map" }).click();
  await page.getByLabel("List: Older than 84 hours").click();
  await page.reload();
  assert.match(await page.textContent("#filter-name"), /Older than 84 hours: 2 nodes/);
  await page.evaluate(() => history.back());
  await page.locator("#filter").waitFor({ state: "hidden" });
  await page.reload();
  assert.deepEqual([...new Set(await column(page, "Node"))], ["gaudi"]);
});

test("a search is not hidden by a list", async (page) => {
  await page.getByLabel("List: Older than 84 hours").click();
  assert.deepEqual(await find(page, "gaudi"), ["gaudi"]);
  assert.equal(await page.locator("#filter").isVisible(), false);
});

test("the search finds what the command line finds", async (page) => {
  const expected = { "chip-77ab": ["gaudi"], "MIG-5e1f": ["split"], mlx5_11: ["port"], "rack-9": ["split"] };
  for (const [query, nodes] of Object.entries(expected)) assert.deepEqual(await find(page, query), nodes, query);
  assert.deepEqual(await find(page, "gpu[1-4] 0000:18"), ["gpu1", "gpu2", "gpu3", "gpu4"]);
  assert.deepEqual(await find(page, "amd,gpu[01-04,10] 0000:18"), ["amd", "gpu10"]);
  assert.ok((await find(page, "mlx5_1")).length);
});

test("an exact match comes first and is marked, and each match shows", async (page) => {
  for (const [query, first] of [["rack=a1", "gpu1"], ["gpu2", "gpu2"]]) {
    assert.equal((await find(page, query))[0], first);
    assert.deepEqual(await texts(page, "#gpu-rows mark.exact"), Array(8).fill(query));
  }
  await find(page, "rack=a1");
  assert.equal((await column(page, "Match"))[8], "In Labelrack=a10");
  await find(page, "424242");
  const uuid = "GPU-00000000-0000-0000-0000-000000424242";
  assert.deepEqual(await column(page, "Match"), ["In Serial1650004242420", `In UUID${uuid}`]);
});

test("a dead port is numbered and marked, and an uncabled one is not", async (page) => {
  await openFirst(page, "mlx5_11");
  const ports = page.locator(".ports").first();
  await ports.scrollIntoViewIfNeeded();
  assert.deepEqual(await texts(ports, ".unwell"), ["4: ethernet down, faulty"]);
  assert.ok(await isInView(ports.locator(".unwell")));
});

test("each vendor has a chart, with the unknown; and each GPU is under its own model", async (page) => {
  const charts = (await texts(page, ".chart")).filter((text) => text.startsWith("Driver"));
  assert.deepEqual(charts.map((text) => /^Driver ([A-Z]+)/.exec(text)[1]), ["AMD", "NVIDIA"]);
  assert.match(charts[1], /Unknown8 GPUs in 1 node/);
  await page.selectOption("#map-key", "GPU model");
  assert.match(await page.textContent("#map-groups"), /NVIDIA L41 of 1 GPU usable/);
});

test("the details open at the card, tell its place and instances, and scroll by the keyboard", async (page) => {
  await openFirst(page, "MIG-5e1f");
  const row = page.locator("#details [aria-current]");
  assert.ok(await isInView(row));
  assert.match(await row.textContent(), /chassis RACK-9chassis slot 4tray 2.*MIG 3g\.40gb.*MIG-5e1f0c3a/);
  assert.match(await page.textContent(".remark"), /slot 8, .*serial S-7/);
  await page.keyboard.press("Home");
  await page.waitForFunction(() => document.getElementById("details-body").scrollTop === 0);
});

test("a double click anywhere in a row opens its node, and leaves it open", async (page) => {
  await find(page, "gaudi");
  await page.locator("#gpu-rows td").first().dblclick({ position: { x: 3, y: 3 } });
  assert.ok(await page.locator("#details").isVisible());
  await page.click("#details-close");
  await page.locator("#gpu-rows td:nth-child(5)").first().click();
  assert.equal(await page.textContent("#details-title"), "gaudi");
});

test(
  "a phone shows a long name whole, and the top of the next page",
  async (page) => {
    await find(page, "production");
    assert.ok(await page.$eval("#gpu-rows .link bdi", (name) => name.scrollWidth <= name.clientWidth));
    await page.click("#next");
    assert.ok(await isInView(page.locator("#gpu-rows tr").first()));
  },
  PHONE,
);
