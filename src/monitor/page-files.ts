import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MonitorError } from "./monitor-error.js";

/** The same folder, whether this file runs from src or from dist. */
const FOLDER = fileURLToPath(new URL("../../dist/browser", import.meta.url));

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};

interface PageFiles {
  /** By the path in their URL. No request ever reaches the disk. */
  readonly files: ReadonlyMap<string, { readonly type: string; readonly body: string }>;
  /** The Content-Security-Policy, which keeps the page from asking anyone else for anything. */
  readonly policy: string;
}

/** Reads the built page into memory. */
export async function readPageFiles(): Promise<PageFiles> {
  const names = await readdir(FOLDER, { recursive: true }).catch(() => {
    throw new MonitorError(`the monitor's page is not in ${FOLDER}. Run "npm run build"`);
  });
  const places = new Map([
    ["/", join(FOLDER, "index.html")],
    ["/d3-hierarchy.js", createRequire(import.meta.url).resolve("d3-hierarchy")],
    ...names.map((name): [string, string] => [`/${name}`, join(FOLDER, name)]),
  ]);
  const files = new Map<string, { type: string; body: string }>();
  for (const [path, file] of places) {
    const type = TYPES[extname(file)];
    if (type) files.set(path, { type, body: await readFile(file, "utf8") });
  }

  const importMap = /<script type="importmap">(.*?)<\/script>/s.exec(files.get("/")?.body ?? "")?.[1] ?? "";
  // A browser hashes the text after it has normalised the line ends.
  const hash = createHash("sha256").update(importMap.replaceAll("\r\n", "\n")).digest("base64");
  const policy =
    `default-src 'none'; script-src 'self' 'sha256-${hash}'; style-src 'self'; img-src 'self'; ` +
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  return { files, policy };
}
