// Markup, invisible characters, long strings and JavaScript's own names, in every field.
"use strict";
const assert = require("node:assert/strict");
const { PHONE, pageTests, texts, column, overflow } = require("./browser.js");

const test = pageTests();

async function assertHarmless(page) {
  const found = await page.evaluate(() => {
    const shown = [];
    const walker = document.createTreeWalker(document.body);
    while (walker.nextNode()) {
      const { data, ariaLabel, parentElement } = walker.currentNode;
      if (!parentElement.matches("script")) shown.push(data ?? ariaLabel ?? "");
    }
    return {
      elements: document.querySelectorAll("img, script").length,
      invisible: shown.filter((text) => /(?!\n)[\p{Cc}\p{Cf}\p{Zl}]|\p{M}{5}/u.test(text)),
      long: shown.filter((text) => text.length > 601).length,
      spills: document.getElementById("details-body").scrollWidth > document.getElementById("details").clientWidth,
    };
  });
  assert.deepEqual(found, { elements: 2, invisible: [], long: 0, spills: false });
  assert.equal(await overflow(page), 0);
}

for (const [screen, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(
    `every view keeps text as text on a ${screen}`,
    async (page) => {
      await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
      assert.equal(await page.locator("#actions .cases > .more").count(), 0);
      for (let index = 0; index < (await page.locator("#map-key option").count()); index++) {
        await page.selectOption("#map-key", { index });
        await assertHarmless(page);
      }
      const squares = await page.locator(".squares button").all();
      assert.equal(squares.length, 18);
      for (const square of squares) {
        await square.press("Enter");
        await assertHarmless(page);
        await page.keyboard.press("Escape");
      }
      for (const version of await page.locator(".chart:first-child .version").all()) {
        await version.press("Enter");
        await assertHarmless(page);
      }
    },
    options,
  );
}

test("markup shows as typed, and what is invisible as its code", async (page) => {
  await page.fill("#search", "a0</script>");
  const [id] = await column(page, "Node");
  assert.equal(id, `a0</script><!--<script></pre><img src=x onerror=alert(1)>"'&amp;{{script}}`);
  await page.fill("#search", "a1\u202e");
  assert.match((await column(page, "Node"))[0], /^a1\[U\+202E\]\[U\+2067\]/);
});

test("__proto__ is a label like any other", async (page) => {
  await page.selectOption("#map-key", "__proto__");
  assert.equal((await texts(page, ".rack h3")).length, 5);
  await page.selectOption("#map-key", "constructor");
  assert.deepEqual(await texts(page, ".rack h3"), ["__proto__", "Not set"]);
});

test("a host list holds nothing that a shell would act on", async (page) => {
  const lists = await texts(page, ".hosts");
  assert.ok(lists.some(Boolean));
  assert.deepEqual(lists.filter((list) => /[^\w.,[\]-]/.test(list)), []);
  assert.match(await page.textContent("#concern-stale .note"), /not copied \(16\)/);
});

test("the policy refuses markup, other scripts and requests", async (page, complaints) => {
  const outcome = await page.evaluate(async () => {
    const attempts = [
      async () => (document.body.innerHTML = "<b>"),
      async () => (document.createElement("script").text = "1"),
      () => fetch("data:,"),
    ];
    return (await Promise.allSettled(attempts.map((attempt) => attempt()))).map(({ status }) => status);
  });
  assert.deepEqual(outcome, ["rejected", "rejected", "rejected"]);
  assert.match(complaints.splice(0).join("\n"), /Content Security Policy/);
});
