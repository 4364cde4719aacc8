import { describe, expect, it } from "vitest";
import { LINES_KEPT, SPANS_KEPT } from "../../src/monitor/frame.js";
import { Scene } from "../../src/monitor/page/scene.js";
import { windReel } from "../../src/monitor/seekable-recording.js";
import { reportNews } from "../../src/monitor/view-event.js";
import { advance, applyNews, emptyPicture, frameSince } from "../../src/monitor/view-state.js";
import { serve, startNode } from "../runtime/harness.js";
import { THIRD_TIME_LUCKY } from "./support.js";

function watch(xml, parameters = {}) {
  const picture = emptyPicture();
  const events = [];
  const observers = [reportNews((news) => applyNews(picture, news)), (event) => events.push(event)];
  const node = startNode(xml, { parameters, observers });
  const whole = () => frameSince(picture, 0);
  return { ...node, events, picture, whole, node: (uid) => whole().nodes.find((view) => view.uid === uid) };
}

const copy = (frame) => JSON.parse(JSON.stringify(frame));

describe("the picture of a node", () => {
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
    const picture = emptyPicture();
    for (const stamp of [0, 500, 502, 1, 2]) advance(picture, { run: null, tick: 0, stamp });
    expect(picture.timeS).toBe(3);
  });

  it.each([20, 130, 700])("gives a page the same scene in frames %i ms apart as in one", (gapMs) => {
    const { graph, picture, whole, files, call } = watch(THIRD_TIME_LUCKY, { on_finish: "restart" });
    const [stepped, atOnce] = [new Scene(), new Scene()];
    let revision = 0;
    for (let elapsedMs = 0; elapsedMs < 3500; elapsedMs += gapMs) {
      if (elapsedMs > 1500 && files["tree.xml"].includes("Lucky")) {
        files["tree.xml"] = files["tree.xml"].replace("Lucky", "Other");
        call("reload");
      }
      graph.advance(gapMs);
      stepped.add(copy(frameSince(picture, revision)));
      revision = picture.revision;
    }
    atOnce.add(copy(whole()));
    const shown = ({ tree, nodes, spans, lines, latest }) => [
      tree,
      nodes,
      spans,
      lines,
      latest.status,
      latest.blackboard,
    ];
    expect(stepped.byPath.has("Sequence/Retry/Try/Other")).toBe(true);
    expect(shown(stepped)).toEqual(shown(atOnce));
  });
});

describe("a reel", () => {
  it("shows at any time what the live picture showed then", async () => {
    const { graph, events, whole } = watch(THIRD_TIME_LUCKY, { on_finish: "restart" });
    const seen = Array.from({ length: 40 }, () => {
      graph.advance(3170);
      return copy(whole());
    });
    const reel = await windReel(events);
    for (const frame of seen.reverse()) expect(copy(await reel.frameAt(frame.timeS))).toEqual(frame);
    expect(reel.marks[0].message).toBe("Run 1 succeeded");
    await reel.close();
  });

  it("shows what is running in a recording that opens in mid-run", async () => {
    const { graph, events } = watch('<Retry num_attempts="2"><Sleep msec="9000"/></Retry>');
    graph.advance(500);
    const reel = await windReel(["tree", "status"].map((kind) => events.findLast((event) => event.kind === kind)));
    expect((await reel.frameAt(Infinity)).nodes).toMatchObject([
      { standing: "running", attempt: "attempt 1 of 2" },
      { standing: "running" },
    ]);
    await reel.close();
  });

  it("is empty for an empty recording", async () => {
    const reel = await windReel([]);
    expect(await reel.frameAt(-1)).toMatchObject({ timeS: 0, nodes: [] });
    await reel.close();
  });
});
