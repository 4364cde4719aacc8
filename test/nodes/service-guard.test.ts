import { describe, expect, it } from "vitest";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { defineServiceLeaf } from "../../src/index.js";
import { serve, startNode } from "../runtime/harness.js";
import { ending } from "./support.js";

const Ask = defineServiceLeaf({ id: "Ask", service: { type: "lab/srv/Ask" }, server: "ask" });

function start(xml) {
  const node = startNode(xml, { leaves: [Ask], parameters: { blackboard: [["low", false]] } });
  const answer = { success: true };
  const respond = () => (answer.success === undefined ? undefined : { ...answer });
  serveScripted(node.graph, { name: "/ask", type: "any", delayMs: 200, respond });
  const [work, dock] = [serve(node.graph, "/work"), serve(node.graph, "/dock", { durationMs: 100 })];
  node.until(() => work.live.length > 0);
  node.graph.advance(1000);
  return { node, answer, work, dock };
}

describe("a service leaf under a reactive node", () => {
  it.each([
    ["<Ask/>", false, "CONDITION_FALSE"],
    ["<Sequence><Ask/><Ask/></Sequence>", false, "CONDITION_FALSE"],
    ["<Ask/>", undefined, "TIMEOUT"],
  ])("as %s, halts the work only when the answer becomes %s", (guard, success, code) => {
    const { node, answer, work } = start(`<ReactiveSequence>${guard}<Work/></ReactiveSequence>`);
    expect(work.seen).toMatchObject([{ cancels: 0 }]);
    answer.success = success;
    expect([ending(node), work.seen]).toMatchObject([code, [{ status: "canceled" }]]);
  });

  it("does not repeat an answer from an earlier visit to its branch", () => {
    const branch =
      '<Sequence><ScriptCondition code="low"/><Ask/><Dock/><Script code="low = false"/><AlwaysFailure/></Sequence>';
    const { node, answer, dock } = start(`<ReactiveFallback>${branch}<Work/></ReactiveFallback>`);
    for (const success of [true, false]) {
      answer.success = success;
      node.runtime.runs.write([["low", true]]);
      node.graph.advance(2000);
    }
    expect(dock.seen.length).toBe(1);
  });

  it.each([
    [true, 2],
    [false, 1],
  ])("is asked afresh after a pause, and with %s the work has had %i goals", (success, goals) => {
    const work = '<Sequence><Script code="@starts := 1" _skipIf="low"/><Work/></Sequence>';
    const { node, answer, work: server } = start(`<ReactiveSequence><Ask/>${work}</ReactiveSequence>`);
    node.runtime.runs.pause("PAUSED", "");
    node.graph.advance(1000);
    answer.success = success;
    node.runtime.runs.write([["starts", 0]]);
    node.runtime.runs.resume();
    node.graph.advance(2000);
    expect([server.seen.length, node.get("starts")]).toEqual([goals, 0]);
  });
});
