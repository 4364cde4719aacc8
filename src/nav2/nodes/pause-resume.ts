import { defineControl, type Message, type SharedContext, z } from "../../node-api.js";

/** In the order of the children that run in them. */
const PHASES = ["resumed", "paused", "pausing", "resuming"] as const;
const NEXT = { resumed: "resumed", paused: "paused", pausing: "paused", resuming: "resumed" } as const;

const START = { phase: "resumed" as (typeof PHASES)[number], isRequested: false };

/** A service, and the memory of the running node that it steers. */
interface Switch {
  steered: typeof START | undefined;
}

export const PauseResumeController = defineControl({
  id: "PauseResumeController",
  description:
    "Runs its first child until a service pauses it. Up to three more run while paused, on pausing and on resuming.",
  inputs: {
    pause_service_name: z.string().min(1).describe("A Trigger service that it offers"),
    resume_service_name: z.string().min(1).describe("Another, which works only while it is paused"),
  },
  childCount: { min: 1, max: PHASES.length },
  memory: START,
  setup(node) {
    const offer = node.shared(switches);
    const [pause, resume] = [node.literal("pause_service_name"), node.literal("resume_service_name")];
    if (pause === undefined || resume === undefined) throw new Error("its services need fixed names, and not keys");
    const own = [offer(pause, "pausing"), offer(resume, "resuming")];
    return (steered: Switch["steered"]): void => {
      for (const each of own) each.steered = steered;
    };
  },
  tick(node, steer) {
    const { memory, children } = node;
    if (node.state !== "RUNNING") Object.assign(memory, START);
    node.setRunning();
    steer(memory);
    if (memory.isRequested) for (const child of children) child.halt();
    memory.isRequested = false;
    const child = children[PHASES.indexOf(memory.phase)];
    const result = child?.tick() ?? "SUCCESS";
    if (result === "RUNNING" || (child === undefined && memory.phase === "paused")) node.wakeAt(Infinity);
    if (result === "RUNNING") return result;
    if (result === "FAILURE" || memory.phase === "resumed") {
      steer(undefined);
      return result === "SKIPPED" ? "SUCCESS" : result;
    }
    memory.phase = NEXT[memory.phase];
    return "RUNNING";
  },
  halt: (_, steer) => steer(undefined),
});

/** Shared state: offers each service once, since it outlives the tree. */
function switches(context: SharedContext): (name: string, phase: "pausing" | "resuming") => Switch {
  const byName = new Map<string, Switch>();
  return (name, phase) => {
    const known = byName.get(name);
    if (known) return known;
    const made: Switch = { steered: undefined };
    context.serve("std_srvs/srv/Trigger", name, () => request(made, phase));
    byName.set(name, made);
    return made;
  };
}

function request({ steered }: Switch, phase: "pausing" | "resuming"): Message {
  if (steered === undefined) return { success: false, message: "PauseResumeController is not running." };
  const isPaused = steered.phase === "paused";
  if (isPaused === (phase === "pausing")) {
    return { success: false, message: `PauseResumeController is ${isPaused ? "already" : "not"} paused.` };
  }
  Object.assign(steered, { phase, isRequested: true });
  return { success: true, message: "" };
}
