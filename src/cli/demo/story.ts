import { describeGoal, type Observer } from "../../runtime/events.js";
import { narrate } from "../../runtime/narrate.js";
import type { Scoreboard } from "./scoreboard.js";

/** `world` is something that the simulator did, which the tree may not know of. */
export type Tone = "info" | "warn" | "error" | "good" | "world";

export type Say = (tone: Tone, text: string) => void;

/** An observer that keeps the scoreboard, and tells the run as the node's log would, with each leaf and goal added. */
export function tellStory(scoreboard: Scoreboard, sayInFull: Say): Observer {
  // The tree is on show, so a leaf needs no path.
  const say: Say = (tone, text) =>
    sayInFull(
      tone,
      scoreboard.leaves.reduce((short, { path, name }) => short.replaceAll(path, name), text),
    );
  const log = narrate(say);
  return (event) => {
    for (const { uid, standing } of scoreboard.observe(event)) {
      const leaf = scoreboard.leaves.find((node) => node.uid === uid);
      if (leaf && standing === "running") say("info", `Trying ${leaf.path}`);
      if (leaf && standing === "succeeded") say("good", `${leaf.path} succeeded`);
    }
    if (event.kind === "goal" && event.goal.state === "sent") say("info", `Sent ${describeGoal(event.goal)}`);
    // Loading, waiting and shutting down are the node's business, and no part of the story.
    const isRoutine = event.kind === "log" && event.level === "info";
    if (!isRoutine && event.kind !== "tree" && event.kind !== "status") log(event);
  };
}
