import { describe, expect } from "vitest";
import { guardedNodeUnder, inContainer } from "../ros/support/container.js";
import { it, type Rig } from "../ros/support/rig.js";
import { until } from "../ros/support/until.js";
import { installed, run, sourcing, start } from "./installs.js";

const LAUNCH = ["ros2", "launch", "bt_bridge", "bt_bridge.launch.py"];
const TREE = '<root BTCPP_format="4"><BehaviorTree ID="Mine"><Script code="answer := 42"/></BehaviorTree></root>';
const section = (key: string, values: object) => JSON.stringify({ [key]: { ros__parameters: values } });

/** In a process group of its own, as in a terminal. */
async function launch(rig: Rig, args: readonly string[], command = LAUNCH) {
  const child = start(rig, ["setsid", ...sourcing("plain", ...command, ...args)], { PYTHONUNBUFFERED: "1" });
  const pids = () => [...child.stdout.matchAll(/process started with pid \[(\d+)\]/g)].map(([, pid]) => Number(pid));
  const pressCtrlC = () => {
    process.kill(-Number(child.process.pid), "SIGINT");
    return child.exited;
  };
  // On SIGTERM, launch would leave its node running.
  child.end = async () => {
    if (child.process.exitCode === null) await pressCtrlC();
  };
  await until(() => child.stdout.includes("Loaded "));
  return { child, pids, pressCtrlC };
}

async function parameters(rig: Rig, names: readonly string[], namespace = "/") {
  const type = "rcl_interfaces/srv/GetParameters";
  const { values } = await rig.peer(namespace).call("bt_bridge/get_parameters", type, { names });
  return Object.fromEntries(names.map((name, index) => [name, values[index].string_value || values[index].bool_value]));
}

describe.concurrent("ros2 launch", () => {
  it("with no argument, drives to a goal pose, and on one Ctrl-C cancels and exits with 0", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const { child, pressCtrlC } = await launch(rig, []);
    const goal = { header: { frame_id: "map" }, pose: { position: { x: 2 } } };
    await peer.publish("bt_bridge/goal_pose", "geometry_msgs/msg/PoseStamped", goal);
    await peer.sees("follow_path", "accepted");
    expect(await pressCtrlC()).toBe(0);
    expect(peer.story("follow_path")).toEqual(["requested", "accepted", "cancel", "canceled"]);
    expect(child.stdout).toContain("process has finished cleanly");
    expect(child.stdout).not.toMatch(/escalating|guardian/);
  });

  it("takes relative paths with spaces, and lets no unset argument override params_file", async ({ rig }) => {
    rig.file("my tree.xml", TREE);
    rig.file("my params.yaml", section("/**", { tree: "my tree.xml", autostart: false, use_sim_time: true }));
    await launch(rig, ["params_file:=my params.yaml"]);
    const values = await parameters(rig, ["tree", "autostart", "use_sim_time"]);
    expect(values).toEqual({ tree: "my tree.xml", autostart: false, use_sim_time: true });
  });

  it.for(["/**", "/**/bt_bridge", "/robot1/bt_bridge"])(
    "puts its arguments over a section %s",
    async (key, { rig }) => {
      rig.file("my tree.xml", TREE);
      rig.file(
        "p.yaml",
        section(key, { tree: "other.xml", autostart: false, use_sim_time: true, global_frame: "site" }),
      );
      const args = ["tree:=my tree.xml", "namespace:=robot1", "autostart:=True", "use_sim_time:=false"];
      await launch(rig, ["params_file:=p.yaml", ...args]);
      const values = await parameters(rig, ["tree", "autostart", "use_sim_time", "global_frame"], "/robot1");
      expect(values).toEqual({ tree: "my tree.xml", autostart: true, use_sim_time: false, global_frame: "site" });
    },
  );

  it.for(["false", "true"])(
    "with respawn:=%s, shows the guardian cancel a killed node's goal",
    async (respawn, { rig }) => {
      const peer = rig.peer();
      await peer.nav2({ speed: 0 });
      const { child, pids } = await launch(rig, [`respawn:=${respawn}`]);
      const goal = { header: { frame_id: "map" }, pose: { position: { x: 2 } } };
      await peer.publish("bt_bridge/goal_pose", "geometry_msgs/msg/PoseStamped", goal);
      await peer.sees("follow_path", "accepted");
      process.kill(Number(pids()[0]), "SIGKILL");
      await peer.sees("follow_path", "canceled");
      await until(() => /guardian is cancelling the goal of \S*NavigateDirect/.test(child.stdout));
      await until(() => (respawn === "true" ? pids().length === 2 : child.process.exitCode === 0));
    },
  );

  it("as the image runs it, ends only after the guardian has cancelled a killed node's goal", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    // Longer than launch itself waits.
    await peer.scriptAction("follow_path", { cancel_after: 5 });
    const command = [
      ...inContainer(installed("plain/local_setup.bash")),
      ...LAUNCH.toSpliced(2, 0, "--noninteractive"),
    ];
    const container = start(rig, command);
    const goal = { header: { frame_id: "map" }, pose: { position: { x: 2 } } };
    await peer.publish("bt_bridge/goal_pose", "geometry_msgs/msg/PoseStamped", goal);
    await peer.sees("follow_path", "accepted");
    process.kill(guardedNodeUnder(container.process.pid), "SIGKILL");
    await container.exited;
    expect(peer.story("follow_path").at(-1)).toBe("canceled");
    expect(container.stdout).toMatch(/guardian is cancelling the goal of \S*NavigateDirect/);
  });

  it("starts a killed node again under respawn, and never its run", async ({ rig }) => {
    rig.file("p.yaml", section("/**", { tree: rig.file("tree.xml", TREE), autostart: true }));
    const { child, pids } = await launch(rig, ["params_file:=p.yaml", "respawn:=true"]);
    process.kill(Number(pids()[0]), "SIGKILL");
    await until(() => child.stdout.split("Loaded ").length === 3);
    expect(await parameters(rig, ["autostart"])).toEqual({ autostart: false });
    expect(child.stdout).not.toContain("Run 1");
  });

  it("passes log_level on to the node", async ({ rig }) => {
    rig.file("p.yaml", section("/**", { tree: rig.file("tree.xml", TREE), on_finish: "exit", tick_rate: 5 }));
    const { stdout } = await run(rig, sourcing("plain", ...LAUNCH, "params_file:=p.yaml", "log_level:=warn"));
    expect(stdout).toContain('"tick_rate" is unknown');
    expect(stdout).not.toContain("Loaded ");
  });

  it.for([
    ["params_file:=missing.yaml", "params_file:=missing.yaml is not a file"],
    ["autostart:=maybe", "autostart:=maybe is neither true nor false"],
  ])("refuses %s, and starts nothing", async ([argument = "", message], { rig }) => {
    const { code, stdout, stderr } = await run(rig, sourcing("plain", ...LAUNCH, argument));
    expect(code).toBe(1);
    expect(stdout + stderr).toContain(message);
    expect(stdout + stderr).not.toMatch(/process started|Traceback/);
  });

  it("keeps its defaults from a launch file that includes it", async ({ rig }) => {
    const file = rig.file(
      "robot.launch.xml",
      `<launch>
        <include file="$(find-pkg-share bt_bridge)/launch/bt_bridge.launch.py"/>
        <arg name="params_file" default="nav2.yaml"/>
        <log message="Nav2 would read $(var params_file)"/>
      </launch>`,
    );
    const { child } = await launch(rig, [file], ["ros2", "launch"]);
    expect(child.stdout).toContain("Nav2 would read nav2.yaml");
  });
});
