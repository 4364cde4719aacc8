import { describe, expect, it } from "vitest";
import { keysRead } from "../../src/check/key-flow.js";
import { defineEventLeaf, defineLeaf, defineServiceLeaf, loadTree } from "../../src/index.js";
import { codes, documentOf, load, MODELS, said, tree, unmarked, version3 } from "./support.js";

const READS_X = tree("Sub", '<Read x="{x}"/>');
const after = (first: string, second: string) => `<Sequence>${first}${second}</Sequence>`;
const WRITE_A = '<Write x="{a}"/>';

describe("a key that is read and never written", () => {
  it.each([
    { by: "a port", xml: documentOf('<Read x="{a}"/>'), says: "blackboard.a" },
    { by: "a guard", xml: documentOf('<A _skipIf="a > 1"/>'), says: '"a"' },
    { by: "a default", xml: documentOf("<Home/>"), says: 'Home reads the key "dock"' },
    { by: "a watcher", xml: documentOf('<WasEntryUpdated entry="a"/>'), says: '"a"' },
    { by: "a slip", xml: documentOf(after('<Write x="{path}"/>', '<Read x="{paht}"/>')), says: 'did you mean "path"?' },
    {
      by: "output_key in braces",
      xml: documentOf('<SetBlackboard output_key="{a}" value="1"/>'),
      says: "drop the braces",
    },
    {
      by: "a subtree that is not given it",
      xml: documentOf(after('<Write x="{x}"/>', '<SubTree ID="Sub"/>'), READS_X),
      says: 'add x="{x}"',
    },
    { by: "a remapping", xml: documentOf('<SubTree ID="Sub" x="{a}"/>', READS_X), says: '2:22 the key "a"' },
    { by: "a bare version 3 attribute", xml: version3('<SubTree ID="Sub" x="a"/>', READS_X), says: "names a key" },
  ])("is found when read by $by", ({ xml, says }) => {
    expect(codes(xml)).toEqual(["warning unwritten-key"]);
    expect(said(xml)).toContain(says);
  });

  it.each([
    { by: "an output port", xml: documentOf(after('<Read x="{@a}"/>', WRITE_A)) },
    { by: "a post script", xml: documentOf('<Read x="{a}" _post="a := 1"/>') },
    { by: "SetBlackboard", xml: documentOf(after('<SetBlackboard output_key="a" value="1"/>', '<Read x="{a}"/>')) },
    { by: "a subtree", xml: documentOf(after('<SubTree ID="W" a="{b}"/>', '<Read x="{b}"/>'), tree("W", WRITE_A)) },
    {
      by: "a subtree through @",
      xml: documentOf(after('<SubTree ID="W"/>', '<Read x="{b}"/>'), tree("W", '<Write x="{@b}"/>')),
    },
    { by: "a literal", xml: documentOf('<SubTree ID="Sub" x="5"/>', READS_X) },
    { by: "the parent", xml: documentOf(after('<Write x="{x}"/>', '<SubTree ID="Sub" _autoremap="true"/>'), READS_X) },
    { by: "a version 3 parent", xml: version3(after(WRITE_A, '<SubTree ID="Sub" x="a"/>'), READS_X) },
    { by: "the host", xml: documentOf('<Read x="{known}" _skipIf="RED"/>') },
  ])("is not reported when written by $by", ({ xml }) => {
    expect(codes(xml, { knownKeys: ["known"], enums: ["RED"] })).toEqual([]);
  });

  it("is not guessed at when an unknown node may write it", () => {
    expect(codes(documentOf(after('<Nope out="{a}"/>', '<Read x="{a}"/>')))).toEqual(["error unknown-node"]);
  });
});

it("keysRead gives the root keys behind ports, scripts, defaults and subtrees", () => {
  const inner = tree("Sub", after('<Read x="{x}" _skipIf="@top + private"/>', '<Write x="{out}"/>'));
  const body = '<Updated/><Home/><Read x="{__proto__}"/><SubTree ID="Sub" x="{outer}" out="{written}"/>';
  const { spec } = load(documentOf(after(body, ""), inner));
  expect(spec && [...keysRead(spec, "Main", MODELS)].sort()).toEqual(["__proto__", "dock", "goal", "outer", "top"]);
});

describe("an attribute that does not mean what it seems to", () => {
  const switch2 = (ports: string) => `<Switch2 ${ports}><A/><A/><A/></Switch2>`;

  it.each([
    { xml: documentOf('<A _skipif="true"/>'), code: "misspelt-guard", says: '"_skipIf"' },
    { xml: documentOf('<A _on_sucess="a := 1"/>'), code: "misspelt-guard", says: '"_onSuccess"' },
    {
      xml: documentOf('<SubTree ID="Sub" x="1" autoremap="true"/>', READS_X),
      code: "misspelt-guard",
      says: '"_autoremap"',
    },
    { xml: documentOf('<Write x="a"/>'), code: "bad-reference", says: 'write x="{a}"' },
    { xml: documentOf(`<Read x="$${"{a}"}"/>`), code: "bad-reference", says: 'write x="{a}"' },
    {
      xml: documentOf(after(WRITE_A, '<SubTree ID="Sub" x="a"/>'), READS_X),
      code: "version-mismatch",
      says: 'x="{a}"',
    },
    {
      xml: documentOf('<SubTree ID="Sub" x="1" __shared_blackboard="true"/>', READS_X),
      code: "version-mismatch",
      says: "_autoremap",
    },
    { xml: version3(after(WRITE_A, '<SubTree ID="Sub" x="{a}"/>'), READS_X), code: "version-mismatch", says: 'x="a"' },
    { xml: version3('<Read x="{a} "/>'), code: "bad-reference", says: 'write x="{a}"' },
    { xml: documentOf('<Read x="{ a }"/>'), code: "bad-reference", says: 'write x="{a}"' },
    { xml: documentOf(switch2('variable="mode" case_1="a" case_2="b"')), code: "bad-reference", says: '"{mode}"' },
    { xml: documentOf(switch2('variable="a" case_1="a"')), code: "unreachable", says: "add case_2" },
    { xml: documentOf('<Repeat num_cycles="0"><A/></Repeat>'), code: "unreachable", says: "never ticks its child" },
    {
      xml: documentOf('<RecoveryNode number_of_retries="-1"><A/><A/></RecoveryNode>'),
      code: "bad-literal",
      says: "number_of_retries",
    },
    { xml: documentOf("<A/>").replace("_to_execute", "_to_exectue"), code: "ignored", says: '"main_tree_to_execute"' },
    { xml: documentOf("<A/>").replace('ID="Main"', '$& _skipIf="1"'), code: "ignored", says: "top node" },
  ])("gives $code, saying $says", ({ xml, code, says }) => {
    expect(codes(xml)).toEqual([`warning ${code}`]);
    expect(said(xml)).toContain(says);
  });

  it("includes a bare SubTree attribute in a file that names no version", () => {
    const xml = unmarked(after(WRITE_A, '<SubTree ID="Sub" x="a"/>'), READS_X);
    expect(codes(xml)).toEqual(["warning missing-format", "warning version-mismatch"]);
  });

  it("does not include an editor's notes", () => {
    expect(codes(documentOf('<A _description="a" _collapsed="true" _uid="3" _fullpath="b"/>'))).toEqual([]);
  });
});

describe("a child is never reached", () => {
  it.each([
    ["Fallback", "<AlwaysSuccess/>", true],
    ["ReactiveFallback", "<ForceSuccess><A/></ForceSuccess>", true],
    ["Fallback", '<Retry num_attempts="-1"><A/></Retry>', true],
    ["Fallback", "<Fallback><A/><AlwaysSuccess/></Fallback>", true],
    ["Fallback", '<SubTree ID="Yes"/>', true],
    ["Sequence", "<KeepRunningUntilFailure><A/></KeepRunningUntilFailure>", true],
    ["Sequence", "<Inverter><AlwaysSuccess/></Inverter>", true],
    ["Sequence", "<AlwaysSuccess/>", false],
    ["Fallback", '<AlwaysSuccess _skipIf="true"/>', false],
    ["Fallback", '<AlwaysSuccess _failureIf="true"/>', false],
    ["Fallback", "<ForceSuccess><RunOnce><A/></RunOnce></ForceSuccess>", false],
    ["Fallback", "<Sequence><A/><AlwaysSuccess/></Sequence>", false],
    ["Fallback", '<Timeout msec="1"><Sleep msec="5"/></Timeout>', false],
  ])("in a %s after %s: %s", (parent, first, warns) => {
    const xml = documentOf(`<${parent}>${first}<A/></${parent}>`, tree("Yes", "<AlwaysSuccess/>"));
    expect(codes(xml)).toEqual(warns ? ["warning unreachable"] : []);
  });
});

describe("a RateController is called useless exactly when it lets every tick through", () => {
  const RATE = '<RateController hz="1"><Script code="n += 1"/></RateController>';
  const Busy = defineLeaf({
    id: "Busy",
    create: () =>
      function* () {
        while (true) yield;
      },
  });

  it.each([
    `<PipelineSequence>${RATE}<Busy/></PipelineSequence>`,
    `<NonblockingSequence>${RATE}<Busy/></NonblockingSequence>`,
    `<WhileDoElse>${RATE}<Busy/><Busy/></WhileDoElse>`,
    `<PipelineSequence><AlwaysSuccess/>${RATE}</PipelineSequence>`,
    `<PipelineSequence><RecoveryNode>${RATE}<Busy/></RecoveryNode><Busy/></PipelineSequence>`,
    `<PipelineSequence><ForceSuccess>${RATE}</ForceSuccess><Busy/></PipelineSequence>`,
    `<ReactiveSequence>${RATE}<Busy/></ReactiveSequence>`,
    RATE,
  ])("%s", (body) => {
    const running = loadTree(documentOf(body), { leaves: [Busy], blackboard: { n: 0 }, nowMs: () => 0 });
    for (let tick = 0; tick < 3; tick++) running.tick();
    const expected = running.blackboard.get("n") === 3 ? ["warning useless-throttle"] : [];
    expect(codes(documentOf(body), { models: [Busy], knownKeys: ["n"] })).toEqual(expected);
  });
});

describe("an Inverter turns a silent topic into success", () => {
  it.each([
    ["<SeesObstacle/>", true],
    ["<Sequence><A/><SeesObstacle/></Sequence>", true],
    ['<SubTree ID="Sees"/>', true],
    ["<Inverter><SeesObstacle/></Inverter>", false],
    ["<ForceSuccess><SeesObstacle/></ForceSuccess>", false],
    ["<A/>", false],
  ])("over %s: %s", (child, warns) => {
    const xml = documentOf(`<Inverter>${child}</Inverter>`, tree("Sees", "<SeesObstacle/>"));
    expect(codes(xml)).toEqual(warns ? ["warning inverted-topic"] : []);
  });
});

it.each([
  ['<Read x="{known[i + 1]}"/>', ["warning bad-reference"]],
  ['<Read x="{known[0}"/>', ["warning bad-reference"]],
  ['<Read x="{known.}"/>', ["warning bad-reference"]],
  ['<Read x="{known[0].a}"/>', []],
  ['<Retry num_attempts="3" backoff="2"><A/></Retry>', ["warning unused-port"]],
  ['<Retry num_attempts="3" backoff="2" delay_msec="{known}"><A/></Retry>', []],
  ['<Retry num_attempts="3" backoff="1.0" delay_msec="0"><A/></Retry>', []],
])("%s gives %j", (xml, expected) => {
  expect(codes(documentOf(xml), { knownKeys: ["known"] })).toEqual(expected);
});

describe("a use that was surely not meant", () => {
  const models = [
    ...MODELS,
    defineEventLeaf({ id: "Press", message: { type: "std_msgs/msg/Empty" }, topic: "button" }),
    defineServiceLeaf({ id: "Pay", service: { type: "std_srvs/srv/Trigger" }, server: "pay", repeatable: false }),
  ];
  it.each([
    ["<ReactiveFallback><Press/><A/></ReactiveFallback>", ["warning bad-guard"]],
    ["<ReactiveSequence><Pay/><A/></ReactiveSequence>", ["warning bad-guard"]],
    ["<ReactiveSequence><A/><Pay/></ReactiveSequence>", []],
    ['<ReactiveSequence><Pay _skipIf="paid" _post="paid := true"/><A/></ReactiveSequence>', []],
    ['<ForEach items="stops"><A/></ForEach>', ["warning bad-reference"]],
    ['<ForEach items="a;b"><A/></ForEach>', []],
  ])("%s gets %j", (body, expected) => {
    expect(codes(documentOf(body), { models })).toEqual(expected);
  });
});
