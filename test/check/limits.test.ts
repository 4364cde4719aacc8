import { describe, expect, it } from "vitest";
import { codes, documentOf, load, said, tree } from "./support.js";

const nested = (levels: number, leaf = "<A/>") =>
  "<Inverter>".repeat(levels - 1) + leaf + "</Inverter>".repeat(levels - 1);
const flat = (nodes: number) => `<Sequence>${"<A/>".repeat(nodes - 1)}</Sequence>`;
const call = (level: number) => `<SubTree ID="T${level}"/>`;

/** Trees T0 to Tn, each calling the next `calls` times. */
function ladder(length: number, calls: number, leaf = "<A/>") {
  const rungs = Array.from({ length }, (_, n) => tree(`T${n}`, `<Sequence>${call(n + 1).repeat(calls)}</Sequence>`));
  return rungs.join("") + tree(`T${length}`, leaf);
}

describe("limits", { timeout: 30_000 }, () => {
  it.each([
    { what: "256 levels", xml: () => documentOf(nested(256)) },
    { what: "256 levels through a subtree", xml: () => documentOf(nested(200, call(0)), tree("T0", nested(56))) },
    { what: "100,000 nodes", xml: () => documentOf(flat(100_000)) },
    { what: "16 MiB", xml: () => documentOf("<A/>").padEnd(16 * 2 ** 20) },
    { what: "a huge tree that nothing calls", xml: () => documentOf("<A/>", ladder(40, 2) + tree("U", call(0))) },
  ])("allow $what", ({ xml }) => {
    expect(codes(xml())).toEqual([]);
  });

  it.each([
    { what: "257 levels", xml: () => documentOf(nested(257)), names: "256 levels" },
    {
      what: "257 levels through a subtree",
      xml: () => documentOf(nested(200, call(0)), tree("T0", nested(57))),
      names: "256 levels",
    },
    {
      what: "257 levels through a subtree that was first called higher up",
      xml: () => documentOf(`<Sequence>${call(0)}${nested(199, call(0))}</Sequence>`, tree("T0", nested(57))),
      names: "256 levels",
    },
    { what: "a chain of 10,000 subtrees", xml: () => documentOf(call(0), ladder(10_000, 1)), names: "256 levels" },
    { what: "100,001 nodes", xml: () => documentOf(flat(100_001)), names: "100,000 nodes" },
    { what: "a million nodes", xml: () => documentOf(flat(1_000_000)), names: "100,000 nodes" },
    { what: "a subtree that doubles 40 times", xml: () => documentOf(call(0), ladder(40, 2)), names: "100,000 nodes" },
    {
      what: "a long script copied a thousand times",
      xml: () => documentOf(call(0), ladder(10, 2, `<Script code="${"1;".repeat(50_000)}"/>`)),
      names: "8 MiB of scripts",
    },
    {
      what: "16 MiB of two-byte letters",
      xml: () => documentOf(`<A name="${"é".repeat(8 * 2 ** 20)}"/>`),
      names: "16 MiB",
    },
  ])("refuse $what, and name the limit", ({ xml, names }) => {
    const { spec, diagnostics } = load(xml());
    expect(spec).toBeUndefined();
    expect(diagnostics).toMatchObject([{ code: "limit", message: expect.stringContaining(names) }]);
  });

  it("refuse a script nested too deeply", () => {
    expect(said(documentOf(`<Script code="${"(".repeat(100_000)}"/>`))).toContain("256 levels");
  });

  it("stop a flood of errors, and say so", () => {
    const found = codes(documentOf(`<Sequence>${"<Nope/>".repeat(5000)}</Sequence>`));
    expect([found.length, found.at(-1)]).toEqual([1001, "error too-many"]);
  });
});
