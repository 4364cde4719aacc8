import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { loadLeaves } from "../../src/app/leaf-catalog.js";
import { inspectSpec } from "../../src/check/load-spec.js";
import { writeTreeXsd } from "../../src/editor/tree-xsd.js";
import { builtinManifests } from "../../src/engine/builtins.js";
import { defineControl, defineLeaf, z } from "../../src/index.js";
import { writePalette } from "../../src/render/palette.js";

const STOCK = join(import.meta.dirname, "../../../shared/trees");
/** CI must have xmllint, so there its absence is a failure. */
const skipsXmllint = spawnSync("xmllint", ["--version"]).error !== undefined && process.env.CI !== "true";

const Say = defineLeaf({
  id: "Say",
  description: "Speaks </xs:documentation> & <more>.",
  inputs: {
    text: z.string(),
    volume: z.number().default(1).describe('From 0 to "1"'),
    voice: z.enum(["low", "high & <thin>"]).optional(),
    wait: z.boolean().default(true),
    pitch: z.number().catch(0),
  },
  outputs: { took: z.number() },
  create: () => () => "SUCCESS",
});
const Pair = defineControl({ id: "Pair", childCount: { min: 2, max: 2 }, tick: () => "SUCCESS" });
const ForEach = defineLeaf({ id: "ForEach", create: () => () => "SUCCESS" });
const { leaves } = await loadLeaves({ leaves: [], plugin: [], defined: [Say, Pair] });

const folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));
afterAll(() => rmSync(folder, { recursive: true }));
let fileCount = 0;

function write(text: string) {
  const file = join(folder, `${fileCount++}.xml`);
  writeFileSync(file, text);
  return file;
}

const XSD = write(writeTreeXsd(leaves));
const tree = (body: string) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;
const treesIn = (place: string) =>
  readdirSync(place, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".xml"))
    .map((name) => join(place, name));

/** What xmllint objects to. */
function complaints(files: readonly string[], xsd = XSD) {
  const { error, stderr } = spawnSync("xmllint", ["--noout", "--nonet", "--schema", xsd, ...files], {
    encoding: "utf8",
  });
  if (error) throw error;
  return stderr.split("\n").filter((line) => line !== "" && !line.endsWith(" validates"));
}

describe.skipIf(skipsXmllint)("xmllint, with the XSD", { timeout: 30_000 }, () => {
  it("accepts every shipped tree, and the palette", () => {
    const shipped = treesIn(join(import.meta.dirname, "../../config/trees"));
    expect(shipped.length).toBeGreaterThan(5);
    expect(complaints([...shipped, write(writePalette(leaves))])).toEqual([]);
  });

  it.skipIf(!existsSync(STOCK))("accepts every stock version 4 tree of Nav2", () => {
    const stock = ["jazzy", "kilted", "main"]
      .flatMap((release) => treesIn(join(STOCK, `nav2-${release}`)))
      .filter((file) => readFileSync(file, "utf8").includes('BTCPP_format="4"'));
    expect(stock.length).toBeGreaterThan(35);
    expect(complaints(stock)).toEqual([]);
  });

  it("accepts every node with each of its ports, as a key and with its default", () => {
    const models = new Map([...builtinManifests(4).values(), ...leaves].map((model) => [model.id, model]));
    models.delete("SubTree");
    const nodes = [...models.values()].flatMap(({ id, kind, ports, childCount }) => {
      const count = childCount?.min ?? (kind === "control" || kind === "decorator" ? 1 : 0);
      return [false, true].map((takesDefault) => {
        const given = Object.entries(ports).map(
          ([name, { defaultText }]) => `${name}="${(takesDefault ? defaultText : undefined) ?? "{key}"}"`,
        );
        return `<${id} ${given.join(" ")}>${"<AlwaysSuccess/>".repeat(count)}</${id}>`;
      });
    });
    expect(complaints([write(tree(`<Sequence>${nodes.join("\n")}</Sequence>`))])).toEqual([]);
  });

  it.each([
    '<Say text="hi" name="greet" _skipIf="quiet" _stopOnCancel="true" _description="x" _collapsed="false"/>',
    '<Say text="" volume="" voice="" wait="" took="" error=""/>',
    '<Say text="=" volume="{=}" voice=" {order.voice} " wait="{@flags[0]}"/>',
    '<Say text="hi" volume="-.5e+3" voice="high &amp; &lt;thin>" wait="True" pitch="1,5"/>',
    '<Say text="hi" volume="LOUD" wait="0">\n  <!-- a note -->\n</Say>',
    '<Control ID="Sequence"><Action ID="Say" text="hi"/><SubTree ID="Other" any_key="1" _autoremap="true"/></Control>',
  ])("accepts, as check does, %s", (body) => {
    const text = tree(body).replace("</root>", '<BehaviorTree ID="Other"><AlwaysSuccess/></BehaviorTree></root>');
    expect(complaints([write(text)])).toEqual([]);
    const { diagnostics } = inspectSpec(text, { models: leaves, enums: ["LOUD"] });
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  });

  it.each([
    ['<Spin spin_dst="1"/>', "'spin_dst' is not allowed"],
    ['<Say text="hi" _skipif="a"/>', "'_skipif' is not allowed"],
    ["<Say/>", "'text' is required"],
    ['<Sya text="hi"/>', "'Sya': This element is not expected"],
    ['<Say text="hi" volume="1,5"/>', "'1,5' is not a valid value"],
    ['<Say text="hi" volume="{loud"/>', "'{loud' is not a valid value"],
    ['<Say text="hi" wait="yes"/>', "'yes' is not a valid value"],
    ['<Say text="hi" voice="middle"/>', "'middle' is not a valid value"],
    ["<Spin><Wait/></Spin>", "'Wait': This element is not expected"],
    ["<Inverter><Spin/><Wait/></Inverter>", "'Wait': This element is not expected"],
    ["<Sequence/>", "Missing child element"],
    ["<Pair><Spin/></Pair>", "Missing child element"],
    ["<SubTree/>", "'ID' is required"],
    ["<SequenceStar><Spin/></SequenceStar>", "'SequenceStar': This element is not expected"],
  ])("refuses %s, which check reports too", (body, says) => {
    expect(complaints([write(tree(body))])[0]).toContain(says);
    expect(inspectSpec(tree(body), { models: leaves }).diagnostics).not.toEqual([]);
  });

  it("takes a user's leaf in place of a built-in node of the same ID", () => {
    expect(complaints([write(tree("<ForEach/>"))], write(writeTreeXsd([ForEach])))).toEqual([]);
  });
});

it("the XSD gives an editor each port's meaning, type and default", () => {
  expect(readFileSync(XSD, "utf8")).toContain("From 0 to &quot;1&quot; (input double, default 1)");
});

it("a tree that names its XSD loads with no warning", () => {
  const text = `<?xml version="1.0"?>\n<?xml-model href="bt.xsd"?>\n${tree("<Spin/>")}`;
  expect(inspectSpec(text, { models: leaves }).diagnostics).toEqual([]);
});
