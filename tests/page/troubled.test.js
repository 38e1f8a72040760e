// Using the page of a fleet that has every kind of trouble.
"use strict";
const assert = require("node:assert/strict");
const { PHONE, pageTests, texts, column, overflow } = require("./browser.js");

const test = pageTests();
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const isOpen = (page) => page.locator("#details").isVisible();

test("what needs action comes first, worst first, with host lists", async (page) => {
  const sections = ["Needs action", "Worth a look", "Totals", "Map", "Versions", "GPUs"];
  assert.deepEqual(await texts(page, "h2:visible"), sections);
  assert.equal(await page.textContent("#headline"), "18 of 116 nodes need action");
  assert.equal(await page.textContent("#concern-conflicts .concern-count"), "4 nodes");
  const concerns = await page.$$eval(".concern", (all) =>
    all.map((each) => [...each.querySelectorAll("h3, .case .hosts")].map((found) => found.textContent).join(" ")),
  );
  assert.deepEqual(concerns, [
    "Failing gpu[021,090] gpu008",
    "Never reported gpu[113-114]",
    "Stale gpu[077-078]",
    "Unverified gpu013",
    "Incomplete gpu009",
    "Baseline gpu[040-042,107] gpu013",
    "Warnings gpu005",
    "Conflicts gpu012 gpu[010-011]",
    "Unread files",
    "Outliers gpu[097-104]",
    "Not expected login1",
    "Unused profiles",
  ]);
});

test("an ignored finding needs no action, and shows in the details", async (page) => {
  assert.match(await page.textContent("#ignored"), /2 ignored findings/);
  assert.equal(await page.getByLabel(/^gpu00[67]: All clear$/).count(), 2);
  await page.getByLabel("gpu006: All clear").click();
  assert.match(await page.textContent(".remark"), /ecc_uncorrectable error, ignored/);
});

test("an unverified node shows as such", async (page) => {
  await page.getByLabel(/^gpu013: Unverified/).click();
  assert.equal(await page.textContent("#details-verdict"), "Unverified");
});

test(
  "a host list can be copied",
  async (page) => {
    await page.getByLabel("Copy all: Failing").click();
    await page.getByText("Copied", { exact: true }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "gpu[008,021,090]");
    await page.getByLabel("Copy all: Needs action").click();
    await page.locator("#copy-action").getByText("Copied").waitFor();
    const all = "gpu[005,008-013,021,040-042,077-078,090,107,113-114]";
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), all);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

test("without the clipboard, the host list is selected", async (page) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.getByLabel("Copy all: Failing").click();
  assert.equal(await page.evaluate(() => getSelection().toString()), "gpu[008,021,090]");
});

test("the totals and the racks agree on what is usable", async (page) => {
  assert.deepEqual(await texts(page, ".figure"), ["114", "102", "904", "877"]);
  const usable = (await texts(page, ".rack-head span")).map((text) => Number(/^(\d+) of/.exec(text)?.[1] ?? 0));
  assert.equal(usable.reduce((a, b) => a + b), 877);
});

test("the map goes by rack, by any other label, and worst first", async (page) => {
  const racks = ["a01", "a02", "a03", "a04", "a05", "a06", "a07"];
  assert.deepEqual(await texts(page, ".rack h3"), [...racks, "Not set", "Never reported"]);
  await page.selectOption("#map-order", "worst");
  assert.deepEqual((await texts(page, ".rack h3")).slice(0, 5), ["Never reported", "a01", "a02", "a06", "a05"]);
  await page.selectOption("#map-key", "pool");
  assert.deepEqual(await texts(page, ".rack h3"), ["Never reported", "train", "serve", "Not set"]);
});

test("each verdict has a sign of its own", async (page) => {
  const signs = await page.$$eval("#legend .mark", (all) => all.map((m) => getComputedStyle(m, "::before").clipPath));
  assert.equal(new Set(signs).size, 6);
});

test("a version's bar shows its share, and lists its nodes", async (page) => {
  const old = page.getByRole("button", { name: "570.86.15" });
  const [whole, filled] = await Promise.all([".bar", ".bar > *"].map((part) => old.locator(part).boundingBox()));
  assert.ok(Math.abs(filled.width / whole.width - 64 / 904) < 0.002);
  await old.click();
  assert.equal(await page.textContent("#range"), "Rows 1–25 of 64");
  assert.deepEqual([...new Set(await column(page, "Driver"))], ["570.86.15"]);
  await page.click("#filter-clear");
  assert.equal(await page.textContent("#range"), "Rows 1–25 of 905");
});

test("search", async (page) => {
  const expected = {
    "0000000000001": ["gpu010"],
    "gpu-MOVED": ["gpu010", "gpu011"],
    ecc_uncorrectable: ["gpu021", "gpu090"],
    "  rack=a05 stale 0000:18 ": ["gpu077", "gpu078"],
    login: ["login1"],
    ".*": [],
  };
  for (const [query, nodes] of Object.entries(expected)) {
    await page.fill("#search", query);
    assert.deepEqual(await column(page, "Node"), nodes, query);
  }
  assert.equal(await page.textContent("#range"), "No GPU matches.");
});

test("sorting covers every page, both ways, with unknown values last", async (page) => {
  const sort = (name) => page.locator("#gpu-columns").getByRole("button", { name, exact: true }).click();
  assert.equal((await column(page, "Node's status"))[0], "Failing");
  await sort("Serial");
  assert.equal((await column(page, "Serial"))[0], "0000000000001");
  await sort("Driver");
  assert.equal((await column(page, "Driver"))[0], "570.86.15");
  await sort("Driver");
  assert.equal((await column(page, "Driver"))[0], "580.178.04");
  assert.deepEqual(await texts(page, "[aria-sort=descending]"), ["Driver"]);
  await sort("Node");
  await page.click("#next");
  assert.equal(await page.textContent("#range"), "Rows 26–50 of 905");
  assert.equal((await column(page, "Node"))[0], "gpu004");
});

test("a row leads to its node's details, which have an address", async (page) => {
  await page.fill("#search", "gpu090 ecc");
  const [uuid] = await column(page, "UUID");
  await page.click("#gpu-rows button");
  const body = await page.textContent("#details-body");
  assert.match(body, /reset the GPU.*SIM-gpu090.*a06.*mlx5_7.*400 Gb\/s/);
  assert.ok((await page.textContent("#details [aria-current]")).includes(uuid));
  await page.reload();
  assert.equal(await page.textContent("#details-title"), "gpu090");
  await page.click("#details-close");
  await page.waitForFunction(() => !location.hash.includes("node="));
  assert.equal(await isOpen(page), false);
});

test("two servers with one id have details of their own", async (page) => {
  const serials = [];
  for (const square of await page.getByLabel(/^gpu012:/).all()) {
    await square.click();
    await page.reload();
    serials.push(await page.locator(".facts div", { hasText: "Serial number" }).locator("dd").textContent());
    await page.keyboard.press("Escape");
  }
  assert.deepEqual(serials.sort(), ["SIM-gpu012", "TWIN"]);
});

test("the keyboard reaches the map, moves in it, and gets its place back", async (page) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focused(page);
  };
  await page.locator("#legend button").last().focus();
  assert.match(await press("Tab"), /^gpu001/);
  assert.match(await press("ArrowRight", "ArrowDown"), /^gpu010/);
  assert.match(await page.textContent("#map-tip"), /^gpu010/);
  await press("Enter");
  assert.equal(await page.textContent("#details-title"), "gpu010");
  assert.match(await press("Escape"), /^gpu010/);
  assert.equal(await isOpen(page), false);
  assert.match(await press("ArrowUp", "ArrowLeft", "ArrowLeft"), /^gpu001/);
  assert.match(await press("End"), /^login1/);
  assert.match(await press("Tab"), /^580\.178\.04/);
  assert.match(await press("Shift+Tab"), /^login1/);
});

test("the keyboard searches, sorts and opens a row", async (page) => {
  await page.keyboard.type("/stale");
  for (const key of ["Tab", "Tab", "Enter", "Enter", ...Array(9).fill("Tab"), "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.textContent("#details-title"), "gpu078");
});

test(
  "a phone needs no scrolling sideways",
  async (page) => {
    assert.equal(await overflow(page), 0);
    assert.equal(await page.$eval("#gpus .scroller", (table) => table.scrollWidth - table.clientWidth), 0);
    await page.getByLabel("Details: xid_logged").click();
    assert.equal(await page.$eval("#details-body", (body) => body.scrollWidth - body.clientWidth), 0);
  },
  PHONE,
);

test(
  "a dark screen prints light, and within the paper",
  async (page) => {
    const brightness = () => page.$eval("body", (body) => Number(/\d+/.exec(getComputedStyle(body).color)));
    assert.ok((await brightness()) > 200);
    await page.emulateMedia({ media: "print" });
    assert.ok((await brightness()) < 50);
    assert.equal(await overflow(page), 0);
    assert.equal(await page.locator(".copy:visible").count(), 0);
  },
  { colorScheme: "dark", viewport: { width: 688, height: 1000 } },
);

test(
  "without scripts the summary shows",
  async (page) => assert.match(await page.innerText("body"), /Failing \(3\): gpu\[008,021,090\]/),
  { javaScriptEnabled: false },
);
