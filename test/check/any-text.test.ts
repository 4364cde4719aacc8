import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { inspectSpec, loadSpec } from "../../src/check/load-spec.js";
import { builtinManifests } from "../../src/engine/builtins.js";
import { HOOK_NAMES } from "../../src/engine/hooks.js";
import { loadTree, TickError } from "../../src/index.js";
import { formatDiagnostic } from "../../src/xml/diagnostic.js";
import { documentOf, tree } from "./support.js";

const RUNS = { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 1500) };

/** Returns whether the text loads. One that loads must build, and may fail only as a tick does. */
function expectTreeOrDiagnostics(xml: string): boolean {
  const { spec, diagnostics } = loadSpec(xml);
  expect(spec === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
  for (const diagnostic of [...diagnostics, ...inspectSpec(xml, {}).diagnostics]) {
    expect(formatDiagnostic(diagnostic)).toMatch(/^<tree>:[1-9]\d*:[1-9]\d*: /);
  }
  if (spec === undefined) return false;
  const built = loadTree(xml, { blackboard: { a: 1 } });
  try {
    built.tick();
    built.halt();
  } catch (error) {
    expect(error).toBeInstanceOf(TickError);
  }
  return true;
}

const joined = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((all) => all.join(""));
const markup = joined(
  ..."<>/\"'=&; \n!?-[]\0\ud800",
  "<!--",
  "-->",
  "<![CDATA[",
  "&#",
  "root",
  "<A>",
  "</",
  "<include ",
);
const script = joined(..."ab1()'?:;=+-!<&|@. ", ":=", "0x", "1.5", "true", "__proto__", "..");
const value = fc.oneof(
  fc.constantFrom("", "1", "-1", "true", "{a}", "{=}", "=", "{@a}", "{__proto__}", "1;2", "Sub"),
  script,
);

function elements(format: 3 | 4) {
  const models = [...builtinManifests(format).values()];
  const element = (depth: number): fc.Arbitrary<string> => {
    const usable = models.filter(({ kind }) => depth > 0 || (kind !== "control" && kind !== "decorator"));
    return fc.constantFrom(...usable).chain(({ id, kind, ports, childCount }) => {
      const count = kind === "control" ? (childCount?.min ?? 2) : Number(kind === "decorator");
      const names = [...Object.keys(ports), "name", ...(format === 4 ? [HOOK_NAMES[depth] ?? "", "__proto__"] : [])];
      const attributes = fc.uniqueArray(fc.tuple(fc.constantFrom(...names), value), {
        selector: ([name]) => name,
        maxLength: 2,
      });
      const children =
        count === 0 ? fc.constant([]) : fc.array(element(depth - 1), { minLength: count, maxLength: count });
      return fc.tuple(attributes, children).map(([pairs, inner]) => {
        const written = pairs.map(([name, text]) => ` ${name}="${text}"`).join("");
        return `<${id}${kind === "subtree" ? ' ID="Sub"' : ""}${written}>${inner.join("")}</${id}>`;
      });
    });
  };
  return element(2).map((body) => documentOf(body, tree("Sub", "<AlwaysSuccess/>"), ` BTCPP_format="${format}"`));
}

describe("any text gives a tree or diagnostics", { timeout: 120_000 }, () => {
  it("when it is noise", () => {
    fc.assert(
      fc.property(fc.oneof(markup, fc.string({ unit: "binary" })), (xml) => void expectTreeOrDiagnostics(xml)),
      RUNS,
    );
  });

  it("when it is a good file with a piece replaced", () => {
    const good = documentOf(
      '<Fallback><Script code="a := a &lt; 2"/><!-- c --><SubTree ID="S" k="{a}" _autoremap="1"/></Fallback>',
      `${tree("S", '<Action ID="Sleep" msec="{k}"/>')}<TreeNodesModel><SubTree ID="S"><input_port name="k"/></SubTree></TreeNodesModel>`,
    );
    expect(expectTreeOrDiagnostics(good)).toBe(true);
    const damaged = fc
      .tuple(fc.nat(good.length), fc.nat(30), markup)
      .map(([at, cut, put]) => good.slice(0, at) + put + good.slice(at + cut));
    fc.assert(
      fc.property(damaged, (xml) => void expectTreeOrDiagnostics(xml)),
      RUNS,
    );
  });

  it("when it is any script", () => {
    fc.assert(
      fc.property(script, (code) => void expectTreeOrDiagnostics(documentOf(`<Script code="${code}"/>`))),
      RUNS,
    );
  });

  it.each([3, 4] as const)("when it is any arrangement of version %i nodes", (format) => {
    const loaded = fc.sample(elements(format), RUNS).filter(expectTreeOrDiagnostics);
    expect(loaded.length).toBeGreaterThan(RUNS.numRuns / 20);
  });
});
