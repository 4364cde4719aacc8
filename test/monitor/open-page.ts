import { expect, onTestFinished, vi } from "vitest";

/** Selects a node's box in the drawing. */
export const box = (uid) => `.node[data-uid="${uid}"]`;

/** A page that closes with the test. Any script error, breach of the policy or request to another origin fails it. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ timezoneId: "UTC", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(new URL("/", url).href) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  }, 60_000);
  await page.goto(url);
  await page.waitForSelector('.node, #stale:visible, #state[data-tone="not recorded"]');
  const text = (selector) => page.textContent(selector);
  return {
    page,
    text,
    shows: (selector, wanted) =>
      vi.waitFor(async () => expect(await text(selector)).toMatch(wanted), { timeout: 30_000 }),
    count: (selector) => page.locator(selector).count(),
    /** Whether it is on the screen, with nothing over its middle. */
    isInSight: (selector) =>
      page.locator(selector).evaluate((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
      }),
  };
}
