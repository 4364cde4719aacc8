import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { describe, expect } from "vitest";
import { freePort } from "../monitor/support.js";
import { guardianOf, isGuardian } from "./support/guardian.js";
import { type BridgeOptions, it, type Rig } from "./support/rig.js";
import { until } from "./support/until.js";

const ACTION = "navigate_to_pose";
const DRIVE = '<NavigateDetour goal="5;0"/>';
const CANCELLING = "so its guardian is cancelling the goal of \\S*NavigateDetour\\S* on \\S*/navigate_to_pose";

/** `Misbehave` does what the key `fault` names. */
const PLUGIN = `
import { defineLeaf, z } from "bt-bridge";
const faults = {
  none() {},
  abort: () => process.abort(),
  exit: () => process.exit(7),
  loop() { for (;;); },
  memory() { for (const kept = []; ; ) kept.push(new Array(1e5).fill(0.5)); },
  log: () => console.log("Nobody reads this."),
  throw: () => setTimeout(() => { throw Object.create(null); }),
};
export default defineLeaf({
  id: "Misbehave",
  kind: "condition",
  inputs: { fault: z.string() },
  create: (leaf) => () => (faults[leaf.read().fault](), "SUCCESS"),
});`;

/** A node that drives for ever, and would drive off again if it took a cancel for a mere failure. */
async function drive(rig: Rig, { namespace = "/", ...options }: Partial<BridgeOptions> & { namespace?: string } = {}) {
  const peer = rig.peer(namespace);
  await peer.nav2({ speed: 0 });
  const bridge = rig.bridge({
    peer,
    tree: `<ReactiveSequence><Misbehave fault="{fault}"/><Fallback>${DRIVE}${DRIVE}</Fallback></ReactiveSequence>`,
    ...options,
    parameters: { plugins: rig.file("faults.mjs", PLUGIN), "blackboard.fault": "none", ...options.parameters },
  });
  const { goalId } = await peer.sees(ACTION, "accepted");
  return { peer, bridge, goalId, guardian: guardianOf(bridge.process.pid) as number };
}

describe("the guardian cancels the goal, names it and exits when the node", () => {
  it.concurrent.for([
    ["aborts", "abort", "SIGABRT"],
    ["calls process.exit", "exit", 7],
    ["runs out of memory", "memory", "SIGABRT"],
  ] as const)("%s", async ([, fault, ending], { rig }) => {
    const { peer, bridge, guardian } = await drive(rig, {
      // A core dump would keep the dying process's pipes open.
      through: ["sh", "-c", 'ulimit -c 0 && NODE_OPTIONS=--max-old-space-size=96 exec "$@"', "sh"],
      parameters: { guardian_timeout: 60 },
    });
    await bridge.send("set_blackboard", { fault });
    await peer.sees(ACTION, "canceled");
    expect(await bridge.exited).toBe(ending);
    expect(bridge.stderr).toMatch(new RegExp(`/bt_bridge has died, ${CANCELLING}.*has ended \\(canceled\\)`, "s"));
    await until(() => !isGuardian(guardian));
  });

  it.concurrent("is killed with its whole process group, in a namespace, beside another client's goal", async ({
    rig,
  }) => {
    const { peer, bridge, goalId, guardian } = await drive(rig, { namespace: "/robot1", through: ["setsid"] });
    await peer.scriptAction(ACTION, { single_goal: false });
    const diagnostics = await peer.echo("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray");
    const other = await peer.sendGoal(ACTION, "nav2_msgs/action/NavigateToPose", {
      pose: { pose: { position: { x: 9 } } },
    });
    await peer.scriptAction(ACTION, { cancel_after: 1.5 });
    process.kill(-(bridge.process.pid as number), "SIGKILL");
    // As systemd does to what is left of a service.
    await peer.sees(ACTION, "cancel");
    process.kill(guardian, "SIGTERM");
    expect(await bridge.exited).toBe("SIGKILL");
    expect(bridge.stderr).toMatch(new RegExp(`/robot1/bt_bridge has died, ${CANCELLING}.*has ended`, "s"));
    const story = (id: string | null) =>
      peer.actionEvents.filter((event) => event.goalId === id).map(({ what }) => what);
    expect([story(goalId), story(other.goalId)]).toEqual([["accepted", "cancel", "canceled"], ["accepted"]]);
    expect(diagnostics.flatMap(({ status }) => status)).toContainEqual(
      expect.objectContaining({
        name: "robot1/bt_bridge: guardian",
        level: 2,
        message: expect.stringContaining(ACTION),
      }),
    );
  });

  it.concurrent("is killed before the server has accepted the goal", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    await peer.scriptAction(ACTION, { accept_after: 1.5 });
    const bridge = rig.bridge({ peer, tree: DRIVE });
    await peer.sees(ACTION, "requested");
    bridge.signal("SIGKILL");
    await peer.sees(ACTION, "canceled");
    await bridge.logs(new RegExp(CANCELLING));
  });

  it.concurrent("is killed, and nobody reads its stderr any more", async ({ rig }) => {
    const { peer, bridge, guardian } = await drive(rig);
    const rosout = await peer.echo("/rosout", "rcl_interfaces/msg/Log", "latched");
    await peer.scriptAction(ACTION, { cancel: "refuse" });
    bridge.process.stderr.destroy();
    bridge.signal("SIGKILL");
    await until(() => rosout.some(({ msg }) => new RegExp(CANCELLING).test(msg)));
    await peer.scriptAction(ACTION, { cancel: "accept" });
    await peer.sees(ACTION, "canceled");
    await until(() => !isGuardian(guardian));
  });

  it.concurrent("is killed after its first guardian was", async ({ rig }) => {
    const { peer, bridge, guardian } = await drive(rig);
    process.kill(guardian, "SIGKILL");
    await bridge.logs("The guardian has exited (SIGKILL)");
    const next = await until(() => guardianOf(bridge.process.pid));
    // The node answers only after the step in which it told the new guardian of the goal.
    await bridge.trigger("start");
    bridge.signal("SIGKILL");
    await peer.sees(ACTION, "canceled");
    await bridge.logs(new RegExp(CANCELLING));
    await until(() => !isGuardian(next));
  });

  it.concurrent("is killed, and gives up on a server that refuses", async ({ rig }) => {
    const { peer, bridge, guardian } = await drive(rig);
    await peer.scriptAction(ACTION, { cancel: "refuse" });
    bridge.signal("SIGKILL");
    await bridge.logs(/CANCEL_REFUSED.*gives up on the goal of \S*NavigateDetour.*check the robot/s);
    await until(() => !isGuardian(guardian));
  });
});

describe("the guardian cancels the goal and names it when the node", () => {
  it.concurrent.for([
    ["loops for ever", "loop", []],
    ["logs to a stopped terminal", "log", ["python3", `${import.meta.dirname}/doubles/stopped_terminal.py`]],
  ] as const)("%s", async ([, fault, through], { rig }) => {
    const { peer, bridge, guardian } = await drive(rig, { through });
    await bridge.send("set_blackboard", { fault });
    await peer.sees(ACTION, "canceled");
    await bridge.logs(new RegExp(`has been stuck for 3 s, ${CANCELLING}`));
    bridge.signal("SIGKILL");
    await until(() => !isGuardian(guardian));
  });

  it.concurrent("is stopped. It wakes to find its run ended, can run again, and its recording replays", async ({
    rig,
  }) => {
    const record = `${rig.folder}/stall.mcap`;
    const { peer, bridge, guardian } = await drive(rig, { parameters: { record } });
    bridge.signal("SIGSTOP");
    await peer.sees(ACTION, "canceled");
    await bridge.logs(new RegExp(`has been stuck for 3 s, ${CANCELLING}`));
    bridge.signal("SIGCONT");
    expect(await bridge.finishes()).toMatchObject({ state: "stopped", reason: { code: "STALLED" } });
    expect(peer.story(ACTION)).toEqual(["requested", "accepted", "cancel", "canceled"]);

    await bridge.trigger("start");
    await peer.sees(ACTION, "accepted", 2);
    bridge.signal("SIGINT");
    expect([await bridge.exited, isGuardian(guardian)]).toEqual([0, false]);
    expect(bridge.stderr).not.toContain("has died");
    const replay = ["dist/cli/main.js", "replay", record, "--plugin", `${rig.folder}/faults.mjs`];
    expect(execFileSync(process.execPath, replay, { encoding: "utf8" })).toContain("No difference");
  });
});

describe("the node", () => {
  it.concurrent("takes a thrown object with no prototype as any exception, and obeys --log-level", async ({ rig }) => {
    const { peer, bridge } = await drive(rig, { rosArgs: ["--log-level", "error"] });
    await bridge.send("set_blackboard", { fault: "throw" });
    expect([await bridge.exited, peer.story(ACTION).at(-1)]).toEqual([1, "canceled"]);
    expect(bridge.stderr).toContain("Unexpected error");
    expect(bridge.stderr).not.toMatch(/"level":[34]0/);
  });

  it.concurrent("obeys the --log-level of its own logger, and not that of another", async ({ rig }) => {
    const start = (level: string) => {
      const parameters = { on_finish: "exit", guardian_timeout: 0, unheard_of: 1 };
      const rosArgs = ["-r", `__node:=${level}`, "--log-level", "robot1.warn:=warn", "--log-level", "rclcpp:=fatal"];
      return rig.bridge({ peer, tree: "<AlwaysSuccess/>", parameters, rosArgs });
    };
    const peer = rig.peer("/robot1");
    const [quiet, usual] = [start("warn"), start("usual")];
    expect([await quiet.exited, await usual.exited]).toEqual([0, 0]);
    expect(quiet.stderr.match(/"level":\d+/g)).toEqual(['"level":40']);
    expect(usual.stderr).toContain("Run 1 succeeded");
  });
});

describe("a start that fails", () => {
  async function takenPort() {
    const server = createServer().listen(0, "127.0.0.1").unref();
    await once(server, "listening");
    return (server.address() as AddressInfo).port;
  }

  it.concurrent.for([
    ["a typo in the tree", () => ({ tree: "<NavigateDetuor/>" }), /did you mean "NavigateDetour"/],
    ["a bad parameter", () => ({ parameters: { tick_rate_hz: "fast" } }), /"tick_rate_hz" cannot be/],
    [
      "a broken parameter file",
      (rig: Rig) => ({ rosArgs: ["--params-file", rig.file("p.yaml", "a: [")] }),
      /cannot start/,
    ],
    ["a port that is taken", async () => ({ parameters: { monitor_port: await takenPort() } }), /port is in use/],
  ] as const)("on %s cancels the leftover, then exits with 2", async ([, mistake, message], { rig }) => {
    const { peer, bridge, guardian } = await drive(rig, { parameters: { guardian_timeout: 0 } });
    expect(guardian).toBeUndefined();
    bridge.signal("SIGKILL");
    await bridge.exited;
    const next = rig.bridge({ peer, tree: DRIVE, ...(await mistake(rig)) });
    expect([await next.exited, peer.story(ACTION)]).toEqual([2, ["requested", "accepted", "cancel", "canceled"]]);
    expect(next.stderr).toMatch(message);
    expect(next.stderr).toMatch(/LEFTOVER.*navigate_to_pose/);
  });

  it.concurrent("because a live node with its name has the monitor's port spares that node's goal", async ({ rig }) => {
    const parameters = { monitor_port: await freePort() };
    const { peer } = await drive(rig, { parameters });
    const next = rig.bridge({ peer, tree: DRIVE, parameters });
    expect([await next.exited, peer.story(ACTION)]).toEqual([2, ["requested", "accepted"]]);
  });
});
