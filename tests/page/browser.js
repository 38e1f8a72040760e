// Opening a page from disk in the Firefox that FIREFOX names, or in Chromium: the one that CHROMIUM names, or else
// the one on PATH.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium, firefox } = require("playwright-core");

const DESKTOP = { viewport: { width: 1280, height: 900 } };
const PHONE = { viewport: { width: 390, height: 740 }, isMobile: true, hasTouch: true };

const FIREFOX = process.env.FIREFOX;

function launch() {
  // Playwright 1.66 sends a command that Debian's Firefox does not know.
  if (FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX });
  const found = execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"'], { encoding: "utf8" });
  return chromium.launch({ executablePath: found.trim(), args: ["--disable-gpu", "--disable-quic"] });
}

/** `complaints` collects every request but the page's own, and whatever reaches the console or an alert. */
async function open(browser, file, options = {}) {
  const address = pathToFileURL(file).href;
  const page = await browser.newPage({ ...DESKTOP, offline: !FIREFOX, ...options });
  const complaints = [];
  page.on("request", (request) => request.url().startsWith(address) || complaints.push(`request: ${request.url()}`));
  page.on("console", (message) => complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => complaints.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  await page.goto(address);
  return { page, complaints };
}

/** Returns a function that declares a test of the page that PAGE names. A complaint that is left fails the test.
 * A test that needs more than another size of window is for Chromium alone. */
function pageTests() {
  const launched = launch();
  after(async () => (await launched).close());
  return (name, body, options) =>
    (FIREFOX && options && options !== PHONE) ||
    test(name, async (context) => {
      const settings = FIREFOX && options ? { viewport: options.viewport } : options;
      const { page, complaints } = await open(await launched, process.env.PAGE, settings);
      context.after(() => page.close());
      await body(page, complaints);
      assert.deepEqual(complaints, []);
    });
}

function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

/** The table's cells under one heading. */
async function column(page, title) {
  const index = (await texts(page, "#gpu-columns th")).indexOf(title);
  return texts(page, `#gpu-rows td:nth-child(${index + 1})`);
}

/** By how many pixels the page is wider than its window. */
async function overflow(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  return Math.max(0, width - page.viewportSize().width);
}

/** The text of each page of the printout. */
async function print(page) {
  const input = await page.pdf({ format: "A4" });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input, encoding: "utf8" }).split("\f").slice(0, -1);
}

module.exports = { DESKTOP, PHONE, launch, open, pageTests, texts, column, overflow, print };
