import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect } from "vitest";
import { it } from "../ros/support/rig.js";
import { CANCELED, installed, interruptDrive, run } from "./installs.js";

const NO_ROS = { ROS_DISTRO: undefined, AMENT_PREFIX_PATH: undefined, LD_LIBRARY_PATH: undefined };
const PROGRAMS = {
  "a tarball in a project": installed("tarball-project/node_modules/.bin/bt-bridge"),
  "a git URL in a project": installed("git-project/node_modules/.bin/bt-bridge"),
  "a tarball, globally": installed("global/bin/bt-bridge"),
};

describe.concurrent.for(Object.entries(PROGRAMS))("installed from %s", ([, program]) => {
  it("runs the demo with no ROS", async ({ rig }) => {
    const demo = await run(rig, [program, "demo"], NO_ROS);
    expect(demo).toMatchObject({ code: 0, stdout: expect.stringMatching(/NavigateDetour +succeeded/) });
  });

  it("says to source ROS when the node is started without it", async ({ rig }) => {
    const node = await run(rig, [program, "run", "navigate.xml"], NO_ROS);
    expect(node).toMatchObject({ code: 2, stderr: expect.stringContaining("ROS 2 is not sourced") });
  });
});

describe.concurrent("an install by npm", () => {
  it("drives with its shipped tree once ROS has been added, and cancels on SIGINT", async ({ rig }) => {
    expect(await interruptDrive(rig, [PROGRAMS["a tarball, globally"]])).toEqual(CANCELED);
  });

  it("gives a command that adds ROS, if ROS was not sourced", async ({ rig }) => {
    const node = await run(rig, [PROGRAMS["a tarball in a project"], "run", "navigate.xml"]);
    expect(node).toMatchObject({ code: 2, stderr: expect.stringMatching(/run: npm .*tarball-project/) });
  });

  it("has types that accept a right use of the library and refuse a wrong one", async ({ rig }) => {
    const file = installed("tarball-project/use.ts");
    writeFileSync(
      file,
      `import { defineLeaf, loadTree, type TickResult, z } from "bt-bridge";
      const Double = defineLeaf({
        id: "Double",
        inputs: { value: z.number() },
        outputs: { twice: z.number() },
        create: (leaf) => () => {
          // @ts-expect-error
          leaf.read().missing;
          leaf.write({ twice: leaf.read().value * 2 });
          return "SUCCESS";
        },
      });
      const xml = '<root BTCPP_format="4"><BehaviorTree><Double value="4" twice="{n}"/></BehaviorTree></root>';
      const tree = loadTree(xml, { leaves: [Double] });
      const result: TickResult = tree.tick();
      console.log(result, tree.blackboard.get("n"));`,
    );
    const tsc = [resolve("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022", file];
    expect(await run(rig, tsc)).toMatchObject({ code: 0, stdout: "" });
    expect(await run(rig, ["node", file.replace(/ts$/, "js")], NO_ROS)).toMatchObject({ stdout: "SUCCESS 8\n" });
  });
});

describe.concurrent("npm start in a fresh clone", () => {
  it("installs, builds and runs the scenario that it is given", () => {
    expect(readFileSync(installed("npm_start.log"), "utf8")).toMatch(/NavigateDirect +succeeded/);
  });

  it("leaves a program that gives the command to finish installing rclnodejs", async ({ rig }) => {
    const node = await run(rig, [installed("workspace/src/bt_bridge/dist/cli/main.js"), "run", "navigate.xml"]);
    expect(node).toMatchObject({ code: 2, stderr: expect.stringMatching(/run: npm .*node_modules\/rclnodejs/) });
  });
});
