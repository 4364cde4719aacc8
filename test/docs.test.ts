import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { readText, treeFiles } from "../src/app/files.js";
import { loadLeaves } from "../src/app/leaf-catalog.js";
import { inspectSpec, loadSpec } from "../src/check/load-spec.js";
import * as library from "../src/index.js";
import { writeNodeReference } from "../src/render/node-reference.js";
import { formatDiagnostic } from "../src/xml/diagnostic.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const read = (file: string) => readText(join(ROOT, file));
const filesIn = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const blocksOf = (page: string) =>
  [...page.matchAll(/^ *```(\w*)\n([\s\S]*?)^ *```/gm)].map(([, language, code = ""]) => ({ language, code }));

const { leaves } = await loadLeaves({ leaves: [], plugin: [] });
const PAGES = [...readdirSync(ROOT).filter((name) => name === "README.md"), ...filesIn("docs", ".md")];

/** Whole documents in a block of any language, and XML blocks that show part of a tree. */
function treesIn(page: string): string[] {
  return blocksOf(page).flatMap(({ language, code }) => {
    if (language === "text" || code.startsWith("<!-- wrong -->")) return [];
    const whole = code.match(/<root\b[\s\S]*?<\/root>/g)?.map((xml) => xml.replaceAll('\\"', '"'));
    if (whole || language !== "xml" || !/<[A-Z]/.test(code)) return whole ?? [];
    const trees = code.includes("<BehaviorTree") ? code : `<BehaviorTree><Sequence>${code}</Sequence></BehaviorTree>`;
    return [`<root BTCPP_format="4">${trees}</root>`];
  });
}

it("docs/nodes.md is what `bt-bridge nodes --markdown` prints", () => {
  expect(read("docs/nodes.md")).toBe(writeNodeReference(leaves));
});

it.each(PAGES)("every tree in %s loads", (file) => {
  const page = read(file);
  // A page may use a leaf that it defines, in YAML or in code.
  const isDefined = (message: string) => {
    const id = /"(\w+)"/.exec(message)?.[1];
    return blocksOf(page).some(({ code }) => new RegExp(`\\b${id}"?:|id: "${id}"`).test(code));
  };
  const errors = treesIn(page)
    .flatMap((xml) => inspectSpec(xml, { file: join(ROOT, file), files: treeFiles, models: leaves }).diagnostics)
    .filter(({ severity, code, message }) => severity === "error" && !(code === "unknown-node" && isDefined(message)));
  expect(errors.map(formatDiagnostic)).toEqual([]);
});

it.each(filesIn("config/trees", ".xml"))("%s loads, with no warning but of keys that come from outside", (file) => {
  const { diagnostics } = loadSpec(read(file), { file: join(ROOT, file), files: treeFiles, models: leaves });
  expect(diagnostics.filter(({ code }) => code !== "unwritten-key").map(formatDiagnostic)).toEqual([]);
});

it("docs/checking.md explains every diagnostic code of a tree file", () => {
  const source = [...filesIn("src/xml", ".ts"), ...filesIn("src/check", ".ts")].map(read).join("\n");
  const codes = [...source.matchAll(/report\.(?:add|error|warn|stop)\([^;]*?, "([a-z-]+)",/g)].map(([, code]) => code);
  expect(new Set(codes).size).toBeGreaterThan(25);
  expect(codes.filter((code) => !read("docs/checking.md").includes(`| \`${code}\` |`))).toEqual([]);
});

describe("docs/library.md", () => {
  const examples = blocksOf(read("docs/library.md")).filter(({ language }) => language === "ts");

  it.each(examples.map(({ code }, index) => ({ code, number: index + 1 })))(
    "example $number prints what it says",
    ({ code }) => {
      const printed: string[] = [];
      const log = (...values: unknown[]) => printed.push(values.join(" "));
      new Function("library", "console", code.replace(/^import (.*) from "bt-bridge"/, "const $1 = library"))(library, {
        log,
      });
      expect(printed).toEqual([...code.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, output]) => output));
    },
  );
});
