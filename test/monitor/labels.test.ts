import { describe, expect, it } from "vitest";
import { Scene } from "../../src/monitor/page/scene.js";
import { startNode } from "../runtime/harness.js";

const VISIT = '<BehaviorTree ID="Visit"><Sequence><Work/><Sleep msec="1"/><Sleep msec="1"/></Sequence></BehaviorTree>';

function labelsOf(body, id) {
  const main = `<BehaviorTree ID="Main"><Sequence>${body}</Sequence></BehaviorTree>`;
  const [tree] = startNode(`<root BTCPP_format="4" main_tree_to_execute="Main">${main}${VISIT}</root>`).of("tree");
  const scene = new Scene();
  scene.add({ ...scene.latest, tree });
  const nodes = [...scene.outlines.values()];
  expect(new Set(nodes.map((node) => scene.label(node))).size).toBe(nodes.length);
  return nodes.filter((node) => node.id === id).map((node) => scene.label(node));
}

describe("the labels of nodes all differ", () => {
  const visit = '<SubTree ID="Visit"/>';
  it.each([
    [visit, "Work", ["Work"]],
    [visit, "Sleep", ["Visit › Sleep", "Visit › Sleep#2"]],
    [visit.repeat(8), "Work", ["", "#2", "#3", "#4", "#5", "#6", "#7", "#8"].map((turn) => `Visit${turn} › Work`)],
    [visit.repeat(2), "Sleep", ["Visit › Sleep", "Visit › Sleep#2", "Visit#2 › Sleep", "Visit#2 › Sleep#2"]],
    [
      `<Sequence name="Hall">${visit.repeat(2)}</Sequence><SubTree ID="Visit" name="Kitchen"/>`,
      "Work",
      ["Hall › Visit › Work", "Hall › Visit#2 › Work", "Kitchen › Work"],
    ],
  ])("in %s, for %s", (body, id, labels) => {
    expect(labelsOf(body, id)).toEqual(labels);
  });
});
