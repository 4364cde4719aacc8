import { describe, expect, it } from "vitest";
import { Blackboard } from "../../src/engine/blackboard.js";
import type { NodeManifest } from "../../src/engine/manifest.js";
import { ActionNode, type NodeSetup, TickError } from "../../src/engine/tree-node.js";
import { scriptedTree, trace } from "./scripted-tree.js";

function thrownBy(work: () => unknown): TickError {
  try {
    work();
  } catch (error) {
    if (error instanceof TickError) return error;
  }
  throw new Error("expected a TickError");
}

describe("a built tree", () => {
  it("numbers its nodes in document order and gives each a path of its own", () => {
    const { tree } = scriptedTree(
      '<Fallback><A/><A/><B name="A#2"/><SubTree ID="S"/><C name="S/D"/></Fallback><BehaviorTree ID="S"><D/></BehaviorTree>',
    );
    expect(tree.nodes.map(({ uid, path }) => `${uid} ${path}`)).toEqual([
      "1 Fallback",
      "2 Fallback/A",
      "3 Fallback/A#2",
      "4 Fallback/A_2",
      "5 Fallback/S",
      "6 Fallback/S/D",
      "7 Fallback/S_D",
    ]);
  });

  it("tells every observer of every change of state", () => {
    const { tree } = scriptedTree("<Sequence><A/></Sequence>", { leaves: "A=RRS" });
    const changes: string[] = [];
    let count = 0;
    tree.observe((node, previous, next) => changes.push(`${node.id} ${previous} ${next}`));
    tree.observe(() => count++);
    for (let tick = 0; tick < 3; tick++) tree.tick();
    expect(changes).toEqual([
      "Sequence IDLE RUNNING",
      "A IDLE RUNNING",
      "A RUNNING SUCCESS",
      "A SUCCESS IDLE",
      "Sequence RUNNING SUCCESS",
      "Sequence SUCCESS IDLE",
    ]);
    expect(count).toBe(changes.length);
  });

  it("lists a remapped entry once, and a private one under its subtree's path", () => {
    const { tree } = scriptedTree(
      '<SubTree ID="S" x="{k}"/><BehaviorTree ID="S"><Script code="x := 1; y := 2"/></BehaviorTree>',
    );
    tree.tick();
    expect([...tree.entries()].map(([key, { value }]) => `${key}=${value}`)).toEqual(["k=1", "S/y=2"]);
  });

  it("starts with fresh nodes on a blackboard that an earlier tree used", () => {
    const blackboard = new Blackboard();
    const xml = '<RunOnce><Script code="runs += 1"/></RunOnce>';
    trace(xml, "runs=0 t t", { blackboard });
    expect(trace(xml, "t ?runs", { blackboard })).toBe(">S runs=2");
  });

  it.each(["__proto__", "constructor", "toString"])("treats %s as an ordinary key", (key) => {
    const xml = `<Sequence><Show x="{${key}}"/><SubTree ID="S" k="{${key}}"/></Sequence>
      <BehaviorTree ID="S"><Script code="${key} := 2; k := ${key} + 1"/></BehaviorTree>`;
    expect(trace(xml, `t ?${key}`)).toBe(`x=null >S ${key}=3`);
  });

  it("ticks and halts at the deepest legal nesting, with the deepest legal script at the bottom", () => {
    const script = `${"0||1&amp;&amp;1==1|1&amp;1+0*(".repeat(256)}1${")".repeat(256)}`;
    const xml = `${"<Sequence>".repeat(255)}<A _while="${script}"/>${"</Sequence>".repeat(255)}`;
    expect(trace(xml, "t h", { leaves: "A=R" })).toBe("A:R >R A:halt");
  });
});

describe("the attempt under way", () => {
  it.each([
    ['<Retry num_attempts="3"><A/></Retry>'],
    ['<RetryUntilSuccessful num_attempts="3"><A/></RetryUntilSuccessful>'],
    ['<RecoveryNode number_of_retries="2"><A/><B/></RecoveryNode>'],
  ])("is shown by %s while it runs", (xml) => {
    const { tree } = scriptedTree(xml, { leaves: "A=RFR" });
    tree.tick();
    expect(tree.root.attempt).toEqual({ attempt: 1, of: 3 });
    tree.tick();
    expect(tree.root.attempt).toEqual({ attempt: 2, of: 3 });
    tree.halt();
    expect(tree.root.attempt).toBeUndefined();
  });
});

describe("the reason for a failure", () => {
  it("quotes a false condition", () => {
    const { tree } = scriptedTree('<ScriptCondition code="1 == 2"/>');
    tree.tick();
    expect(tree.root.reason).toEqual({ code: "CONDITION_FALSE", message: "1 == 2 is false" });
  });

  it.each([
    '<ScriptCondition code="level &gt; 20" _post="level = 99"/>',
    '<Precondition if="level &gt; 20" _post="level = 99"><A/></Precondition>',
    '<A _failureIf="level &lt; 20" _post="level = 99"/>',
  ])("holds the values that %s saw", (xml) => {
    const { tree, blackboard } = scriptedTree(xml);
    for (const level of [12, 7]) {
      blackboard.set("level", level);
      tree.tick();
      expect(tree.root.reason?.inputs).toEqual({ level });
    }
  });

  it("names what timed out, and does not outlive that failure", () => {
    const { tree, clock } = scriptedTree('<Timeout msec="50"><A/></Timeout>', { leaves: "A=RF" });
    tree.tick();
    clock.advance(50);
    tree.tick();
    expect(tree.root.reason).toEqual({ code: "TIMEOUT", message: "A did not finish within 50 ms" });
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.root.reason).toBeUndefined();
  });
});

describe("an exception", () => {
  it("passes through a Fallback, names its node, and leaves every leaf haltable", () => {
    const cause = new RangeError("no such joint");
    let halts = 0;
    class Broken extends ActionNode {
      protected override onTick(): never {
        throw cause;
      }
      protected override onHalt() {
        halts++;
      }
    }
    const create = (setup: NodeSetup) => new Broken(setup);
    const manifests: NodeManifest[] = [{ id: "Broken", kind: "action", description: "", ports: {}, create }];
    const xml = "<NonblockingSequence><A/><Fallback><Broken/><B/></Fallback></NonblockingSequence>";
    const { tree, events } = scriptedTree(xml, { leaves: "A=R", manifests });

    const error = thrownBy(() => tree.tick());
    expect([error.message, error.cause, error.node?.id]).toEqual(["no such joint", cause, "Broken"]);
    tree.halt();
    expect(events).toEqual(["A:RUNNING", "A:halt"]);
    expect(halts).toBe(1);
  });

  it("in an _onHalted script does not keep the halt from any leaf", () => {
    const xml = '<Parallel _onHalted="p"><A _onHalted="a"/><Inverter><B _onHalted="b"/></Inverter><C/></Parallel>';
    const { tree, events } = scriptedTree(xml, { leaves: "A=R B=R C=R" });
    tree.tick();
    expect(thrownBy(() => tree.halt()).node?.id).toBe("A");
    expect(events.slice(3)).toEqual(["A:halt", "B:halt", "C:halt"]);
    expect(tree.nodes.filter(({ state }) => state !== "IDLE")).toEqual([]);
  });
});

describe("an endless loop", () => {
  const forever = '<RetryUntilSuccessful num_attempts="-1"><X/></RetryUntilSuccessful>';

  it.each([
    { loop: "that yields", xml: forever, format: 4, runs: 100 },
    { loop: "in version 3", xml: forever, format: 3, runs: 1000 },
    {
      loop: "of recoveries",
      xml: '<RecoveryNode number_of_retries="999999"><X/><AlwaysSuccess/></RecoveryNode>',
      format: 4,
      runs: 1000,
    },
  ] as const)("$loop hands the step back after $runs rounds", ({ xml, format, runs }) => {
    const { tree, events } = scriptedTree(xml, { leaves: "X=F", format });
    expect(tree.tickWithWakeUps()).toBe("RUNNING");
    expect(events).toHaveLength(runs);
  });

  it("in version 3 can be halted, and succeeds once the world changes", () => {
    const check = '<BlackboardCheckBool value_A="{ready}" value_B="true"><A/></BlackboardCheckBool>';
    const xml = forever.replace("<X/>", check);
    expect(trace(xml, "w +500 w h w +500 ready=true w", { format: 3 })).toBe(">R >R >R A:S >S");
  });

  it("made of nested finite loops hands the step back too", () => {
    const xml = `${'<Repeat num_cycles="999">'.repeat(5)}<AlwaysSuccess/>${"</Repeat>".repeat(5)}`;
    expect(trace(xml, "w", { format: 3 })).toBe(">R");
  });
});

it("makes a decorator's finished child IDLE before the decorator takes its own state", () => {
  const { tree } = scriptedTree("<Inverter><A/></Inverter>");
  const changes: string[] = [];
  tree.observe((node, _previous, next) => changes.push(`${node.id} ${next}`));
  tree.tick();
  expect(changes).toEqual(["Inverter RUNNING", "A SUCCESS", "A IDLE", "Inverter FAILURE", "Inverter IDLE"]);
});
