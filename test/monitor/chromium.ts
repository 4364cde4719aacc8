import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export const NO_CHROMIUM = "Chromium is not on PATH. Install it, as with: apt-get install chromium";

/** CI must have a browser, so there its absence is a failure. */
export const skipsBrowser = CHROMIUM === undefined && process.env.CI !== "true";

export function launchChromium() {
  if (CHROMIUM === undefined) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath: CHROMIUM });
}
