import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadPlugin } from "../../src/app/load-plugin.js";
import { defineLeaf } from "../../src/index.js";
import { LoadError } from "../../src/runtime/load-error.js";
import { startNode } from "../runtime/harness.js";

const raise = (thrown) => {
  throw thrown;
};

describe.each([
  ["Object.create(null)", "{}"],
  ["({ code: 7 })", '{"code":7}'],
  ["null", "null"],
  ["undefined", "undefined"],
  ["Symbol('stuck')", "Symbol(stuck)"],
  ["({ get message() { throw 1; } })", "a value that cannot be shown"],
  ["Object.assign(new Error(), { message: Object.create(null), stack: 3 })", "a value that cannot be shown"],
])("%s, thrown by a plugin,", (source, words) => {
  const thrown = new Function(`return ${source}`)();
  const start = (create, options = {}) =>
    startNode("<Odd/>", { leaves: [defineLeaf({ id: "Odd", create })], ...options });

  it("ends the run as any exception does", () => {
    const node = start(() => () => raise(thrown));
    node.untilState("error");
    expect(node.runtime.status.reason).toMatchObject({ code: "EXCEPTION", message: expect.stringContaining(words) });
  });

  it("is logged if it comes from a halt or from a listener", () => {
    const logs = [];
    const observers = [() => raise(thrown), (event) => event.level === "error" && logs.push(event.message)];
    const leaf = function* () {
      try {
        for (;;) yield;
      } finally {
        raise(thrown);
      }
    };
    const node = start(() => leaf, { observers });
    node.untilState("running");
    node.call("stop");
    expect(logs).toEqual([expect.stringContaining(words), expect.stringContaining(words)]);
  });

  it("refuses the tree, or the plugin, if it comes while that is loaded", async () => {
    expect(() => start(() => raise(thrown))).toThrow(LoadError);
    const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(`${folder}/odd.mjs`, `throw ${source};`);
    expect((await loadPlugin(`${folder}/odd.mjs`)).diagnostics).toMatchObject([{ code: "bad-plugin", message: words }]);
  });
});
