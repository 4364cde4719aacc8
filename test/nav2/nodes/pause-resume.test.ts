import { describe, expect, it } from "vitest";
import { pathThrough } from "../navigator/scripted-nav2.js";
import { FOLLOW } from "../navigator/trees.js";
import { startTree } from "./support.js";

function start(children) {
  const names = 'pause_service_name="hold" resume_service_name="go"';
  const xml = `<PauseResumeController ${names}>${children}</PauseResumeController>`;
  const node = startTree(xml, { path: pathThrough(0, 2), story: "" });
  const client = node.graph.node("/operator");
  const replies = [];
  client.open(["/hold", "/go"].map((name) => ({ kind: "serviceClient", name, type: "std_srvs/srv/Trigger" })));
  client.listen((event) => event.kind === "response" && replies.push(event.response.success));
  node.graph.advance(300);
  function ask(server) {
    client.send({ kind: "callService", server, requestId: replies.length, request: {} });
    node.graph.advance(300);
    return replies.at(-1);
  }
  return { ...node, ask };
}

const tell = (word) => `<Script code="story += '${word}'"/>`;

describe("PauseResumeController", () => {
  it("halts its first child on a pause, runs the others in turn, and starts the first again", () => {
    const node = start(`${FOLLOW}<RunOnce>${tell("b")}</RunOnce>${tell("a")}${tell("c")}`);
    expect([node.ask("/hold"), node.get("story"), node.nav2.liveGoals()]).toEqual([true, "ab", []]);
    expect([node.ask("/go"), node.get("story")]).toEqual([true, "abc"]);
    node.untilState("succeeded");
    expect(node.nav2.controller.seen.map(({ status }) => status)).toEqual(["canceled", "succeeded"]);
  });

  it("refuses a resume unless it is paused, a second pause, and both once it has ended", () => {
    const node = start(FOLLOW);
    expect(["/go", "/hold", "/hold", "/go"].map(node.ask)).toEqual([false, true, false, true]);
    node.untilState("succeeded");
    expect(["/hold", "/go"].map(node.ask)).toEqual([false, false]);
  });

  it("fails when the child for a pause does", () => {
    const node = start(`${FOLLOW}<AlwaysFailure/>`);
    node.ask("/hold");
    expect(node.runtime.status.state).toBe("failed");
  });
});
