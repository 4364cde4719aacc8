import { describe, expect, it, onTestFinished } from "vitest";
import { LINES_KEPT, SPANS_KEPT } from "../../src/monitor/frame.js";
import { Scene } from "../../src/monitor/page/scene.js";
import { frameSince } from "../../src/monitor/present.js";
import { openSeekable } from "../../src/monitor/seekable-recording.js";
import { withLines } from "../../src/monitor/view-event.js";
import { applyViewEvent, createView } from "../../src/monitor/view-state.js";
import { serve, startNode } from "../runtime/harness.js";
import { THIRD_TIME_LUCKY } from "./support.js";

function watch(xml, parameters = {}) {
  const view = createView();
  const events = [];
  const observers = [withLines((event) => applyViewEvent(view, event)), (event) => events.push(event)];
  const node = startNode(xml, { parameters, observers });
  const whole = () => frameSince(view, 0);
  return { ...node, events, view, whole, node: (uid) => whole().nodes.find((node) => node.uid === uid) };
}

async function seekable(events) {
  const recording = await openSeekable(events);
  onTestFinished(recording.close);
  return recording;
}

const copy = (frame) => JSON.parse(JSON.stringify(frame));

describe("a frame of a node", () => {
  it("follows a Retry through its attempts, and keeps each result after the reset", () => {
    const { graph, node } = watch(THIRD_TIME_LUCKY);
    graph.advance(200);
    expect(node(3)).toMatchObject({ standing: "running", attempt: "attempt 2 of 3" });
    expect(node(7)).toMatchObject({ standing: "failed", tries: 1, failure: { code: "CONDITION_FALSE" } });
    graph.advance(500);
    expect([node(3).standing, node(7).standing, node(7).tries]).toEqual(["succeeded", "succeeded", 3]);
  });

  it("tells a halted node from one that was never tried, and starts each run afresh", () => {
    const { graph, node, call, whole } = watch("<Sequence><Work/><AlwaysSuccess/></Sequence>");
    serve(graph, "/work");
    graph.advance(500);
    call("stop");
    graph.advance(500);
    expect([node(2).standing, node(3)]).toEqual(["halted", undefined]);
    expect(whole().goals).toMatchObject([{ server: "/work", state: "closed", outcome: "canceled" }]);
    call("start");
    graph.advance(100);
    expect(node(2)).toMatchObject({ standing: "running", tries: 1 });
  });

  it("dates the values that have changed, and no others", () => {
    const { graph, send, whole } = watch('<Sleep msec="9000"/>', { blackboard: Object.entries({ a: 1, b: 2 }) });
    graph.advance(1000);
    send("set_blackboard", { a: 1, b: 3, c: "new" });
    graph.advance(200);
    expect(whole().blackboard).toEqual([
      { key: "a", json: "1" },
      { key: "b", json: "3", changedS: expect.closeTo(1.1, 0) },
      { key: "c", json: '"new"', changedS: expect.closeTo(1.1, 0) },
    ]);
  });

  it("makes one span of a condition that is ticked all the time", () => {
    const { graph, whole } = watch('<ReactiveSequence><AlwaysSuccess/><Sleep msec="9000"/></ReactiveSequence>');
    graph.advance(2000);
    expect(whole().spans).toMatchObject([{ uid: 2, standing: "succeeded", count: 100 }]);
  });

  it("stays bounded through an endless run", () => {
    const step = `${"<AlwaysSuccess/>".repeat(10)}<Sleep msec="300"/><AlwaysFailure/>`;
    const { graph, whole } = watch(`<Retry num_attempts="-1"><Sequence>${step}</Sequence></Retry>`, {
      tick_rate_hz: 5,
    });
    graph.advance(300_000);
    expect([whole().spans.length, whole().lines.length]).toEqual([SPANS_KEPT, LINES_KEPT]);
  });

  it("counts time forward through the first /clock message and a jump back", () => {
    const view = createView();
    for (const stamp of [0, 500, 502, 1, 2])
      applyViewEvent(view, { kind: "goals", goals: [], run: null, tick: 0, stamp });
    expect(frameSince(view, 0).timeS).toBe(3);
  });

  it.each([20, 130, 700])("gives a page the same scene in frames %i ms apart as in one", (gapMs) => {
    const { graph, view, whole, files, call } = watch(THIRD_TIME_LUCKY, { on_finish: "restart" });
    const [stepped, atOnce] = [new Scene(), new Scene()];
    let revision = 0;
    for (let elapsedMs = 0; elapsedMs < 3500; elapsedMs += gapMs) {
      if (elapsedMs > 1500 && files["tree.xml"].includes("Lucky")) {
        files["tree.xml"] = files["tree.xml"].replace("Lucky", "Other");
        call("reload");
      }
      graph.advance(gapMs);
      stepped.add(copy(frameSince(view, revision)));
      revision = view.history.revision;
    }
    atOnce.add(copy(whole()));
    const shown = ({ tree, nodes, spans, lines, latest }) => [
      tree,
      [...nodes.values()].filter(({ tries }) => tries > 0).sort((a, b) => a.uid - b.uid),
      spans,
      lines,
      latest.status,
      latest.blackboard,
    ];
    expect(stepped.byPath.has("Sequence/Retry/Try/Other")).toBe(true);
    expect(shown(stepped)).toEqual(shown(atOnce));
  });
});

describe("a seekable recording", () => {
  it("shows at any time what the live page showed then", async () => {
    const { graph, events, whole } = watch(THIRD_TIME_LUCKY, { on_finish: "restart" });
    const seen = Array.from({ length: 20 }, () => {
      graph.advance(3170);
      return copy(whole());
    });
    const recording = await seekable(events);
    for (const frame of seen.reverse()) expect(copy(await recording.frameAt(frame.timeS))).toEqual(frame);
    expect(recording.overview.marks[0]).toMatchObject({ kind: "end of run", message: "Run 1 succeeded" });
  });

  it("shows a run's end in every section, though the next began at once and the topics are slow", async () => {
    const tree = '<Sequence><Script code="step := 1"/><Sleep msec="200"/><Script code="step := 2"/><Work/></Sequence>';
    const { graph, events, send } = watch(tree, { publish_rate_hz: 1, autostart: false });
    serve(graph, "/work");
    send("run", { id: "first" });
    graph.advance(500);
    send("run", { id: "second", values: { step: 0 } });
    graph.advance(3000);
    const recording = await seekable(events);
    const { atS, run } = recording.overview.marks.find((mark) => mark.run === "first");
    const frame = await recording.frameAt(atS, run);
    expect(frame).toMatchObject({
      latestRun: { id: "first", state: "stopped" },
      status: { reason: { code: "PREEMPTED" }, running: [] },
      blackboard: [{ key: "step", json: "2" }],
      goals: [{ run: "first", fate: "canceling" }],
    });
    expect(frame.nodes.at(-1)).toMatchObject({ uid: 5, standing: "halted" });
    expect((await recording.frameAt(atS)).latestRun.id).toBe("second");
  });

  it("keeps the mark of a failed run through a flood of later warnings", async () => {
    const at = (stamp) => ({ run: "1", tick: 0, stamp });
    const flood = Array.from({ length: 600 }, (_, n) => ({ kind: "log", level: "warn", message: "Hot", ...at(2 + n) }));
    const { overview } = await seekable([{ kind: "runEnded", outcome: "failed", reason: null, ...at(1) }, ...flood]);
    expect(overview.marks).toHaveLength(501);
    expect(overview.marks[0]).toMatchObject({ kind: "failed run", run: "1" });
  });

  it("is empty for an empty recording", async () => {
    expect(await (await seekable([])).frameAt(-1)).toMatchObject({ timeS: 0, nodes: [] });
  });
});
