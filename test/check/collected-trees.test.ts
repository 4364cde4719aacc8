import { existsSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { readText, treeFiles } from "../../src/app/files.js";
import { loadLeaves } from "../../src/app/leaf-catalog.js";
import { inspectSpec } from "../../src/check/load-spec.js";

const FOLDER = fileURLToPath(new URL("../../../shared/trees/", import.meta.url));

describe.skipIf(!existsSync(FOLDER))("trees collected from Nav2 and other projects", () => {
  it("have no error but unknown nodes, and projects' own nodes that have the ID of one of ours", async () => {
    const { leaves } = await loadLeaves({ leaves: [], plugin: [] });
    const names = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((name) =>
      /\.(xml|btproj)$/.test(name),
    );
    const errors = names
      .flatMap(
        (name) =>
          inspectSpec(readText(FOLDER + name), { file: FOLDER + name, files: treeFiles, models: leaves }).diagnostics,
      )
      .filter(({ severity, code }) => severity === "error" && code !== "unknown-node");
    expect(names).not.toEqual([]);
    const blamed = errors.map(({ file, message }) => `${basename(file)}: ${message.split(" ")[0]}`);
    expect([...new Set(blamed)].sort()).toEqual(["request_teleoperation.xml: ForEach", "task5.xml: Wait"]);
  });
});
