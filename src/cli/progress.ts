import { statSync } from "node:fs";
import { basename } from "node:path";
import type { OnProgress } from "../record/read-history.js";
import { printable } from "../xml/diagnostic.js";

const EVERY_MS = 1000;

/** Says on stderr how far the reading of recordings has got, if it takes long. */
export function showProgress(): OnProgress {
  let shownMs: number | undefined;
  return (bytesRead, recording) => {
    shownMs ??= performance.now();
    if (performance.now() - shownMs < EVERY_MS) return;
    shownMs = performance.now();
    // A node that still records may delete its oldest part at any time.
    const bytes = recording.reduce((sum, { file }) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
    const percent = Math.min(100, Math.floor((100 * bytesRead) / bytes));
    console.error(`Reading ${printable(basename(recording[0].file))}: ${percent}%`);
  };
}
