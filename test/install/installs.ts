import { join } from "node:path";
import { Child } from "../ros/support/child.js";
import type { Rig } from "../ros/support/rig.js";
import { until } from "../ros/support/until.js";

/** A path among the copies and logs that run.sh left. */
export function installed(path: string) {
  const scratch = process.env.BT_BRIDGE_INSTALLS;
  if (!scratch) throw new Error("Run these tests with: npm run test:install");
  return join(scratch, path);
}

/** Starts a command in the rig's own folder, far from the checkout and the install. */
export function start(rig: Rig, command: readonly string[], env: NodeJS.ProcessEnv = {}) {
  return rig.own(new Child("env", ["-C", rig.folder, ...command], { ...rig.env, ...env }));
}

export async function run(rig: Rig, command: readonly string[], env: NodeJS.ProcessEnv = {}) {
  const child = start(rig, command, env);
  return { code: await child.exited, stdout: child.stdout, stderr: child.stderr };
}

/** The command, in a shell that has sourced one of the colcon installs. */
export function sourcing(install: string, ...command: string[]) {
  return ["bash", "-c", '. "$0" && exec "$@"', installed(`${install}/local_setup.bash`), ...command];
}

/** Runs the shipped navigation tree until its goal is active, interrupts it, and tells what the server saw. */
export async function interruptDrive(rig: Rig, program: readonly string[]) {
  const peer = rig.peer();
  await peer.nav2({ speed: 0 });
  const node = start(rig, [...program, "run", "navigate.xml", "--ros-args", "-p", "blackboard.goal:=2;0"]);
  await until(() => peer.story("follow_path").includes("accepted") || node.process.exitCode !== null);
  node.signal("SIGINT");
  const code = await node.exited;
  if (code === 0) await peer.sees("follow_path", "canceled");
  return { code, story: peer.story("follow_path") };
}

export const CANCELED = { code: 0, story: ["requested", "accepted", "cancel", "canceled"] };
