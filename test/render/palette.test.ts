import { describe, expect, it } from "vitest";
import { z } from "zod";
import type { NodeModel } from "../../src/engine/manifest.js";
import { inout, input } from "../../src/engine/ports.js";
import { listNodes, writeNodeReference } from "../../src/render/node-reference.js";
import { writePalette } from "../../src/render/palette.js";
import { readPalette } from "../../src/xml/read-document.js";

const SAY: NodeModel = {
  id: "Say",
  kind: "condition",
  description: "Speaks.",
  ports: { text: input(z.string().default('<"&">').describe("a | </input_port>")), count: inout(z.int()) },
};

describe("the palette", () => {
  const { models, diagnostics } = readPalette(writePalette([SAY]), {});

  it("reads back with each leaf's kind, ports and defaults", () => {
    expect(diagnostics).toEqual([]);
    expect(models.at(-1)).toEqual({
      id: "Say",
      kind: "condition",
      ports: [
        { name: "text", direction: "input", defaultText: '<"&">' },
        { name: "count", direction: "inout", defaultText: undefined },
      ],
    });
  });

  it("holds the built-in nodes that Groot2 lacks, and not those that it has", () => {
    const ids = models.map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(["Retry", "Debounce", "RecoveryNode"]));
    expect(ids).not.toContain("Sequence");
  });
});

describe("the list of nodes", () => {
  it("gives each port's type and default", () => {
    expect(listNodes([SAY])).toContain("  Say (condition)\n    Speaks.\n    - text (input string, default <");
    expect(listNodes([SAY])).toContain("- count (inout int, required)");
  });

  it("tells the two versions of a node apart", () => {
    expect(listNodes([])).toMatch(/Parallel \(control, version 4\)[\s\S]*Parallel \(control, version 3\)/);
  });

  it("keeps a description inside its Markdown cell", () => {
    expect(writeNodeReference([SAY])).toContain("| a \\| \\</input_port> |");
  });
});
