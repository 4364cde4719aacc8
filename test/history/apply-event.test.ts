import { serialize } from "node:v8";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { applyEvent } from "../../src/history/apply-event.js";
import { createHistory, failuresOf } from "../../src/history/history.js";
import { document, serve, startNode } from "../runtime/harness.js";

function watch(tree, parameters = {}) {
  const graph = new MemoryGraph();
  serve(graph, "/work", { durationMs: 100 });
  serve(graph, "/drive", {});
  const history = createHistory();
  const notes = [];
  const listener = { onNote: (note) => notes.push(note) };
  const node = startNode(tree, { graph, parameters, observers: [(event) => applyEvent(history, event, listener)] });
  const named = (name) => history.nodes.find(({ outline }) => outline.name === name);
  return { ...node, history, notes, named };
}

const sleep = (name) => `<Sleep name="${name}" msec="100"/>`;

describe("the model of a run", () => {
  it("fades the steps that a second pass has not reached", () => {
    const { graph, named } = watch(
      `<Repeat num_cycles="2"><Sequence>${["a", "b", "c"].map(sleep).join("")}</Sequence></Repeat>`,
    );
    graph.advance(500);
    expect(["a", "b", "c"].map(named)).toMatchObject([
      { standing: "succeeded", isFaded: false, tries: 2 },
      { standing: "running", isFaded: false, tries: 2 },
      { standing: "succeeded", isFaded: true, tries: 1 },
    ]);
  });

  it("does not fade the steps that a halted SequenceWithMemory remembers", () => {
    const steps = `<SequenceWithMemory>${sleep("a")}<Drive/></SequenceWithMemory>`;
    const guard = `<Fallback><ScriptCondition code="ok"/>${sleep("wait")}</Fallback>`;
    const node = watch(`<ReactiveSequence>${guard}${steps}</ReactiveSequence>`, { blackboard: [["ok", true]] });
    for (const ok of [false, true]) {
      node.graph.advance(200);
      node.send("set_blackboard", { ok });
    }
    node.graph.advance(200);
    expect(["a", "Drive"].map(node.named)).toMatchObject([{ isFaded: false }, { standing: "running" }]);
    expect(node.notes.find(({ kind }) => kind === "halt").halt).toMatchObject({
      by: "ReactiveSequence",
      isGuard: true,
    });
  });

  it("marks a Script that throws in a loop as the cause", () => {
    const script = '<Script code="n += 1; m := n > 1 ? nothing : 0"/>';
    const node = watch(`<Repeat num_cycles="3"><Sequence>${script}${sleep("a")}</Sequence></Repeat>`, {
      blackboard: [["n", 0]],
    });
    node.untilState("error");
    expect(node.named("Script")).toMatchObject({ standing: "failed", isCause: true, isFaded: false, tries: 2 });
    expect(failuresOf(node.history)).toMatchObject([{ node: "Repeat/Sequence/Script", code: "EXCEPTION" }]);
  });

  it("drops the failures of a tree that a reload replaces, and keeps its run", () => {
    const node = watch("<AlwaysFailure/>", { autostart: false });
    node.call("start");
    node.untilState("failed");
    node.files["tree.xml"] = document("<AlwaysSuccess/>");
    node.call("reload");
    expect([failuresOf(node.history), node.history.run.state]).toEqual([[], "failed"]);
  });

  it("does not grow in an endless run", () => {
    const { graph, history } = watch(
      "<KeepRunningUntilFailure><Fallback><AlwaysFailure/><Work/></Fallback></KeepRunningUntilFailure>",
    );
    const [early, late] = [5000, 20_000].map((ms) => {
      graph.advance(ms);
      return serialize(history).length;
    });
    expect(late).toBeLessThan(early * 1.1);
  });
});
