import { describe, expect, it } from "vitest";
import { inspectSpec } from "../../src/check/load-spec.js";
import { codes, documentOf, load, said, tree, version3 } from "./support.js";

const SUB = tree("Sub", "<A/>");
const model = (entries: string) => `<TreeNodesModel>${entries}</TreeNodesModel>`;
const inspected = (xml: string) => inspectSpec(xml, {}).diagnostics.map(({ severity, code }) => `${severity} ${code}`);

describe("a tree is refused", () => {
  it.each([
    ["<Sequnce><A/></Sequnce>", "unknown-node", '2:1 unknown node "Sequnce" | did you mean "Sequence"?'],
    ['<Action ID="Nope"/>', "unknown-node", 'unknown node "Nope"'],
    ["<constructor/>", "unknown-node", 'unknown node "constructor"'],
    ["<SequenceStar><A/></SequenceStar>", "unknown-node", "use SequenceWithMemory"],
    ["<Sub/>", "unknown-node", 'write <SubTree ID="Sub"/>'],
    ['<SubTree ID="Sbu"/>', "unknown-node", 'there is no tree "Sbu" to call | did you mean "Sub"?'],
    ['<SubTree ID="Main"/>', "circular-subtree", '"Main" -> "Main"'],
    ["<Action/>", "missing-id", "add ID"],
    ["<SubTree/>", "missing-id", "add ID"],
    ['<A ID="first"/>', "unknown-port", 'write name="first"'],
    ['<Drive sped="1"/>', "unknown-port", '2:8 Drive has no port "sped" | did you mean "speed"?'],
    ['<Retry num_atempts="3"><A/></Retry>', "unknown-port", 'did you mean "num_attempts"?'],
    ['<Drive toString="1"/>', "unknown-port", "its ports are speed"],
    ['<A skipIf="true"/>', "unknown-port", 'did you mean "_skipIf"?'],
    ['<Parallel success_threshold="1"><A/></Parallel>', "unknown-port", "it is called success_count"],
    ['<Drive speed="fast"/>', "bad-literal", '2:15 speed of Drive: "fast" is not a number'],
    ['<Drive speed="0,5"/>', "bad-literal", "decimal point"],
    ['<Drive speed="-1"/>', "bad-literal", "not accepted"],
    ['<Drive speed="{v"/>', "bad-literal", 'write speed="{v}"'],
    ['<Timeout msec="-1"><A/></Timeout>', "bad-literal", "msec"],
    ['<SubTree ID="Sub" _autoremap="maybe"/>', "bad-literal", "not a flag"],
    ["<Script/>", "missing-port", "needs the port code"],
    ['<A _while=""/>', "script-syntax", "_while is empty"],
    ['<Script code="1 &amp;&amp; 2 &lt; #"/>', "script-syntax", "2:35 in code"],
    ["<Inverter/>", "child-count", "exactly one child, and has 0"],
    ["<Inverter><A/><A/></Inverter>", "child-count", "wrap them"],
    ["<Sequence/>", "child-count", "1 or more children"],
    ["<TryCatch><A/></TryCatch>", "child-count", "2 or more children"],
    ["<A><A/></A>", "child-count", "cannot have children"],
    ['<SubTree ID="Sub"><A/></SubTree>', "child-count", "cannot have children"],
    ["<A/><A/>", "child-count", "2:5 a <BehaviorTree> has one top node"],
    ["", "child-count", "is empty"],
    [
      `<ReactiveSequence>${"<AsyncSequence><A/></AsyncSequence>".repeat(2)}</ReactiveSequence>`,
      "async-children",
      "2:54",
    ],
    [`<Sequence>${'<SubTree ID="Sub" name="s"/>'.repeat(2)}</Sequence>`, "duplicate-name", 'named "s"'],
  ])("for %s", (body, code, message) => {
    const xml = documentOf(body, SUB);
    expect(load(xml).spec).toBeUndefined();
    expect(codes(xml)).toEqual([`error ${code}`]);
    expect(said(xml)).toContain(message);
  });

  it.each([
    {
      rule: "a tree named like a built-in node",
      xml: documentOf("<A/>", tree("Inverter", "<A/>")),
      code: "tree-id-taken",
    },
    { rule: "a tree named like a leaf in use", xml: documentOf("<A/>", tree("A", "<A/>")), code: "tree-id-taken" },
    {
      rule: "a second tree with no ID",
      xml: documentOf("<A/>", "<BehaviorTree><A/></BehaviorTree>"),
      code: "missing-id",
    },
    {
      rule: "a main tree that does not exist",
      xml: documentOf("<A/>").replace('ID="Main"', 'ID="main"'),
      code: "no-main-tree",
    },
    { rule: "an unknown node in an unused tree", xml: documentOf("<A/>", tree("U", "<Nope/>")), code: "unknown-node" },
    {
      rule: "a circle through other trees",
      xml: documentOf('<SubTree ID="P"/>', tree("P", '<SubTree ID="Q"/>') + tree("Q", '<SubTree ID="P"/>')),
      code: "circular-subtree",
    },
    {
      rule: "a subtree port with no default that is left out",
      xml: documentOf('<SubTree ID="Sub"/>', SUB + model('<SubTree ID="Sub"><input_port name="p"/></SubTree>')),
      code: "missing-port",
    },
  ])("for $rule", ({ xml, code }) => {
    expect(codes(xml)).toEqual([`error ${code}`]);
  });

  it("with every mistake in one run, in the order of the file", () => {
    const xml = documentOf('<Sequence>\n<SubTree ID="X"/>\n<Nope _post="("/>\n<Drive a="" speed="b"/></Sequence>');
    const found = load(xml).diagnostics.map(({ line, code }) => `${line} ${code}`);
    expect(found).toEqual(["3 unknown-node", "4 unknown-node", "4 script-syntax", "5 unknown-port", "5 bad-literal"]);
  });
});

describe("what BehaviorTree.CPP loads is only a warning", () => {
  it.each([
    { xml: documentOf("<IfThenElse><A/></IfThenElse>"), code: "child-count" },
    { xml: documentOf("<RecoveryNode><A/><A/><A/></RecoveryNode>"), code: "child-count" },
    { xml: documentOf('<Parallel success_count="2"><A/></Parallel>'), code: "child-count" },
    { xml: documentOf("<Timeout><A/></Timeout>"), code: "missing-port" },
    { xml: documentOf('<Precondition if="true" else="success"><A/></Precondition>'), code: "bad-literal" },
    { xml: documentOf("<A/>", tree("Unused", '<A x="1"/>')), code: "unknown-port" },
    { xml: documentOf("<A/>", tree("Unused", '<SubTree ID="Unused"/>')), code: "circular-subtree" },
    { xml: version3('<Repeat num_cycles="many"><A/></Repeat>'), code: "bad-literal" },
  ])("$code in $xml", ({ xml, code }) => {
    expect(load(xml).spec).toBeDefined();
    expect(codes(xml)).toEqual([`warning ${code}`]);
    expect(codes(xml, { warnings: false })).toEqual([]);
  });

  it("until the unused tree is chosen to run", () => {
    expect(codes(documentOf("<A/>", tree("U", '<A x="1"/>')), { mainTree: "U" })).toEqual(["error unknown-port"]);
  });
});

describe("checking asks less than running", () => {
  const BEEP = model('<Action ID="Beep"><input_port name="hz"/></Action><SubTree ID="Elsewhere"/>');
  const two = `<root BTCPP_format="4">${tree("P", "<AlwaysSuccess/>")}${tree("Q", "<AlwaysSuccess/>")}</root>`;

  it.each([
    { what: "a declared node", xml: documentOf('<Beep hz="1"/>', BEEP), check: [], run: "not-runnable" },
    {
      what: "a declared tree",
      xml: documentOf('<SubTree ID="Elsewhere"/>', BEEP),
      check: ["warning not-runnable"],
      run: "not-runnable",
    },
    { what: "a palette", xml: `<root BTCPP_format="4">${BEEP}</root>`, check: [], run: "no-main-tree" },
    { what: "two trees and no main one", xml: two, check: ["warning no-main-tree"], run: "no-main-tree" },
  ])("of $what", ({ xml, check, run }) => {
    expect(inspected(xml)).toEqual(check);
    expect(codes(xml)).toEqual([`error ${run}`]);
  });

  it("and takes a port that a model lacks for a stale model", () => {
    expect(inspected(documentOf('<Beep volume="1"/>', BEEP))).toEqual(["warning unknown-port"]);
  });
});

it.each([
  [documentOf('<WasEntryUpdated entry=""/>'), "error bad-literal", "must name a key"],
  [documentOf('<LoopInt queue="1,2"><A/></LoopInt>'), "error bad-literal", "separate the items with ;"],
  [documentOf('<include path="a.xml"/>'), "error unknown-node", "directly under <root>"],
  [documentOf("<A/>", tree("Unused", "<Action/>")), "error missing-id", "add ID"],
])("refuses %s", (xml, code, says) => {
  expect(codes(xml)).toEqual([code]);
  expect(said(xml)).toContain(says);
});
