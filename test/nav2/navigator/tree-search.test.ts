import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { startNavigator } from "./support.js";

const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const root = (...trees) => `<root BTCPP_format="4">${trees.join("")}</root>`;
const FILES = {
  "library.xml": `\ufeff${root(tree("Turn", "<Spin/>"), tree("Leave", '<Sequence><BackUp/><SubTree ID="Rest"/></Sequence>'))}`,
  "rest.xml": root(tree("Rest", "<Wait/>")),
  "caller.xml": root(tree("Caller", '<SubTree ID="Leave"/>')),
  "twin-a.xml": root(tree("Twin", "<Spin/>")),
  "twin-b.xml": root(tree("Twin", "<Wait/>")),
  "broken.xml": "<root",
  "notes.txt": root(tree("Note", "<Spin/>")),
};
const folder = mkdtempSync(join(tmpdir(), "bt-bridge-"));
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
afterAll(() => rmSync(folder, { recursive: true }));

const start = (parameters = {}, files = {}) =>
  startNavigator({ files, parameters: { bt_search_directories: [folder, `${folder}/`, "/absent"], ...parameters } });

describe("bt_search_directories", () => {
  it.each([
    ["a tree by its ID", "Turn", ["spin"]],
    ["the subtrees of such a tree", "Leave", ["backup", "wait"]],
    ["the subtrees of a file, and theirs", join(folder, "caller.xml"), ["backup", "wait"]],
  ])("give a goal %s", async (_, name, story) => {
    const { nav2, goTo, logs } = await start();
    expect([goTo(1, name).ended().status, nav2.story, logs]).toEqual(["succeeded", story, []]);
  });

  it("give the default trees, and a second goal with the same ID replaces the first", async () => {
    const { nav2, goTo, goThrough } = await start({
      default_nav_to_pose_bt_xml: "Turn",
      default_nav_through_poses_bt_xml: "Rest",
    });
    const [first, second] = [goTo(1), goTo(2, "Turn")];
    const statuses = [first.ended().status, second.ended().status, goThrough([1]).ended().status];
    expect([statuses, nav2.story]).toEqual([
      ["aborted", "succeeded", "succeeded"],
      ["spin", "wait"],
    ]);
  });

  it("yield to a file of that name, and to a subtree of the file itself", async () => {
    const own = `<root BTCPP_format="4" main_tree_to_execute="A">${tree("A", '<SubTree ID="Rest"/>')}${tree("Rest", "<BackUp/>")}</root>`;
    const { nav2, goTo } = await start({}, { Turn: own });
    expect([goTo(1, "Turn").ended().status, nav2.story]).toEqual(["succeeded", ["backup"]]);
  });

  it.each([
    ["Twin", /Both .*twin-a.xml and .*twin-b.xml/],
    ["Note", /has the ID "Note". Not searched: cannot read \/absent.*broken.xml is not valid XML/],
  ])("say why the ID %s runs nothing", async (name, reason) => {
    const { nav2, goTo } = await start();
    expect([goTo(1, name).ended().error_msg, nav2.story]).toEqual([expect.stringMatching(reason), []]);
  });
});
