import { describe, expect, it, vi } from "vitest";
import { loadSpec } from "../../src/check/load-spec.js";
import { summarise } from "../../src/runtime/summarise.js";
import { document, startNode } from "./harness.js";

vi.mock("../../src/check/load-spec.js", { spy: true });

describe("no input makes a costly load again and again", () => {
  const TREES = `<root BTCPP_format="4" main_tree_to_execute="Main">
    <BehaviorTree ID="Main"><Sleep msec="60000"/></BehaviorTree>
    <BehaviorTree ID="Broken"><SubTree ID="Nope"/></BehaviorTree>
  </root>`;

  it.each([
    [(index) => `Missing${index}`, 0, "does not exist"],
    [() => "Broken", 1, "Nope"],
  ])("~/run, for a tree that cannot run (%#)", (name, loads, said) => {
    const node = startNode(TREES);
    loadSpec.mockClear();
    for (let index = 0; index < 100; index++) node.send("run", { tree: name(index) });
    expect(loadSpec).toHaveBeenCalledTimes(loads);
    expect(node.logs("warn").at(-1)).toContain(said);
    expect(node.runtime.status.state).toBe("running");
  });

  it("~/reload, until the file changes", () => {
    const node = startNode("<AlwaysSuccess/>");
    node.files["tree.xml"] = document("<Nope/>");
    loadSpec.mockClear();
    const replies = Array.from({ length: 100 }, () => node.call("reload"));
    expect(loadSpec).toHaveBeenCalledTimes(1);
    expect(replies.at(-1)).toEqual({ success: false, message: expect.stringContaining("Nope") });
    node.files["tree.xml"] = document("<AlwaysFailure/>");
    expect(node.call("reload").success).toBe(true);
  });
});

describe("a tree that would take gigabytes is refused", () => {
  const script = `<Script code="a := 1${"; a += 1".repeat(125_000)}"/>`;
  const calls = `<root BTCPP_format="4" main_tree_to_execute="Main">
    <BehaviorTree ID="Main"><Sequence>${'<SubTree ID="Sub"/>'.repeat(60)}</Sequence></BehaviorTree>
    <BehaviorTree ID="Sub">${script}</BehaviorTree>
  </root>`;
  const level = `<Sequence name="${"n".repeat(4000)}">`;
  const names = document(level.repeat(200) + "<AlwaysSuccess/>".repeat(2000) + "</Sequence>".repeat(200));

  it.each([
    ["8 MiB of scripts", calls],
    ["64 MiB of node paths", names],
  ])("past %s", (limit, xml) => {
    expect(loadSpec(xml).diagnostics).toMatchObject([{ code: "limit", message: expect.stringContaining(limit) }]);
  });
});

it("summarises an object of 100,000 keys, and lists them only once", () => {
  const places = Object.fromEntries(Array.from({ length: 100_000 }, (_, index) => [`p${index}`, index]));
  const ownKeys = vi.fn(Reflect.ownKeys);
  const watched = new Proxy(places, { ownKeys });
  const summary = { summary: "100000 keys", length: 100_000, first: { p0: 0, p1: 1, p2: 2 } };
  expect([summarise(watched), summarise({ watched })]).toEqual([summary, { watched: summary }]);
  expect(ownKeys).toHaveBeenCalledTimes(1);
});
