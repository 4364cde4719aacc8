import { describe, expect, it } from "vitest";
import { restorePosition, takePosition } from "../../src/engine/position.js";
import { scriptedTree } from "./scripted-tree.js";

/** Ticks once, lets time pass, and moves the position through JSON into a fresh tree. */
function moved(xml: string, leaves: string, waitMs: number) {
  const before = scriptedTree(xml, { leaves });
  before.tree.tickWithWakeUps();
  before.clock.advance(waitMs);
  const position = JSON.parse(JSON.stringify(takePosition(before.tree)));
  const after = scriptedTree(xml, { leaves });
  after.clock.advance(position.clockMs);
  restorePosition(after.tree, position);
  for (const node of after.tree.nodes) node.onResume();
  return after;
}

describe("a position put into a fresh tree", () => {
  it.each([
    ["Sleep", '<Sleep msec="100"/>', "SUCCESS"],
    ["Delay", '<Delay delay_msec="100"><A/></Delay>', "SUCCESS"],
    ["Timeout", '<Timeout msec="100"><B/></Timeout>', "FAILURE"],
  ])("leaves a %s the time that it had left", (_id, xml, outcome) => {
    const { tree, clock } = moved(xml, "B=R", 60);
    clock.advance(39);
    expect([tree.tick(), clock.nextWakeMs]).toEqual(["RUNNING", 100]);
    clock.advance(1);
    expect(tree.tick()).toBe(outcome);
  });

  it("keeps a subtree's own keys, and which writes have been seen", () => {
    const { tree, events } = moved(
      `<SubTree ID="Inner"/><BehaviorTree ID="Inner"><Sequence><Script code="n := 2.0"/>
         <Repeat num_cycles="2"><Sequence><SkipUnlessUpdated entry="n"><A/></SkipUnlessUpdated><Sleep msec="10"/></Sequence></Repeat>
         <Script code="n /= 4"/><Show x="{n}"/></Sequence></BehaviorTree>`,
      "",
      10,
    );
    const { clock } = tree.root.slot.context;
    while (tree.tickWithWakeUps() === "RUNNING") clock.advance(10);
    expect(events).toEqual(["Show.x=0.5", "Show:SUCCESS"]);
  });
});

describe("the time at which a tree next needs a tick", () => {
  it.each([
    ["<A/>", "A=R", Infinity],
    ['<Retry num_attempts="2"><A/></Retry>', "A=F", 0],
    ["<KeepRunningUntilFailure><A/></KeepRunningUntilFailure>", "", 0],
    ['<LoopInt queue="1;2"><A/></LoopInt>', "", 0],
    ['<Repeat num_cycles="-1"><A/></Repeat>', "", 0],
    ['<PipelineSequence><RateController hz="2"><A/></RateController><B/></PipelineSequence>', "B=R", 500],
    ['<ReactiveSequence><Debounce msec="400"><X/></Debounce><B/></ReactiveSequence>', "B=R", 200],
  ])("%s", (xml, leaves, wakeMs) => {
    const { tree, clock } = scriptedTree(xml, { leaves });
    tree.tickWithWakeUps();
    expect(clock.nextWakeMs).toBe(wakeMs);
  });
});
