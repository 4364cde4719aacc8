import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect } from "vitest";
import { document } from "../runtime/harness.js";
import { Child } from "./support/child.js";
import { it, type Rig } from "./support/rig.js";
import { until } from "./support/until.js";

const ACTION = "navigate_to_pose";
/** The example of docs/library.md, as it stands there. */
const EXAMPLE = /```js\n([^`]*?startNode[\s\S]*?)```/.exec(
  readFileSync(`${process.env.BT_BRIDGE_CHECKOUT}/docs/library.md`, "utf8"),
)?.[1] as string;

/** In the staged package, where "bt-bridge" and "rclnodejs" both resolve. */
function startProgram(rig: Rig, code: string, ...args: string[]) {
  const file = `${process.cwd()}/program-${rig.env.ROS_DOMAIN_ID}.mjs`;
  writeFileSync(file, code);
  return rig.own(new Child("env", ["-C", rig.folder, process.execPath, file, ...args], rig.env));
}

async function startExample(rig: Rig, ...args: string[]) {
  const peer = rig.peer();
  await peer.nav2({ speed: 0 });
  const goal = '<NavigateDetour goal="{dock}"/>';
  rig.file("mission.xml", document(`<ReactiveSequence><IsDoorOpen/>${goal}</ReactiveSequence>`));
  const program = startProgram(rig, EXAMPLE, ...args);
  await peer.sees(ACTION, "accepted");
  return { peer, program };
}

describe.concurrent("a program that starts the node beside its own rclnodejs node", () => {
  it("halts on its own leaf, hears why, and ends by itself", async ({ rig }) => {
    const { peer, program } = await startExample(rig);
    await peer.publish("door_open", "std_msgs/msg/Bool", { data: false });
    expect([await program.exited, peer.story(ACTION).at(-1)]).toEqual([1, "canceled"]);
    expect(program.stdout).toBe("failed The door is shut.\n");
    const told = execFileSync(process.execPath, ["dist/cli/main.js", "why", `${rig.folder}/runs`]);
    expect(String(told)).toContain("DOOR_SHUT");
  });

  it("cancels its goal on Ctrl-C, with the parameters of its command line", async ({ rig }) => {
    const { peer, program } = await startExample(rig, "--ros-args", "-p", "blackboard.dock:=7;0");
    expect((await peer.sees(ACTION, "accepted")).goal?.pose.pose.position.x).toBe(7);
    program.signal("SIGINT");
    expect([await program.exited, peer.story(ACTION).at(-1)]).toEqual([0, "canceled"]);
  });

  it("has a guardian", async ({ rig }) => {
    const { peer, program } = await startExample(rig);
    program.signal("SIGKILL");
    await peer.sees(ACTION, "canceled");
    await until(() => program.stderr.includes("its guardian is cancelling"));
  });

  it("is told why a start failed, and can start again", async ({ rig }) => {
    rig.file("typo.xml", document("<AlwaysSucess/>"));
    rig.file("good.xml", document('<ScriptCondition code="dock.x + speeds[1] == 3.5"/>'));
    const code = `
      import { startNode } from "bt-bridge";
      await startNode({ tree: "typo.xml" }).catch(({ message }) => console.log(message));
      const blackboard = { dock: { x: 1 }, speeds: [1, 2.5] };
      const node = await startNode({ tree: "good.xml", parameters: { on_finish: "exit", blackboard } });
      console.log("code", await node.exited);`;
    const program = startProgram(rig, code);
    expect(await program.exited).toBe(0);
    expect(program.stdout).toMatch(/typo.xml:1:\d+: error.*AlwaysSuccess.*code 0/s);
  });
});
