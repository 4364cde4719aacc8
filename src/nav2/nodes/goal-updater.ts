import {
  defineDecorator,
  type Message,
  type PoseStamped,
  posePort,
  posesPort,
  type Stamp,
  type TopicReader,
  toSeconds,
} from "../../node-api.js";
import { updateWinsTie } from "../releases.js";
import { posesOutput } from "./common-ports.js";
import { allStamped, stamped } from "./frames.js";

export const GoalUpdater = defineDecorator({
  id: "GoalUpdater",
  description: "Passes on the goal, or the last pose on goal_update if its stamp is later, and ticks its child.",
  inputs: {
    input_goal: posePort.optional().describe("The goal as it was given"),
    input_goals: posesPort.optional().describe("The goals as they were given"),
  },
  outputs: {
    output_goal: posePort.describe("The newer of the two"),
    output_goals: posesOutput.describe("Those, or a newer list from goals_update (from Kilted on)"),
  },
  setup: (node) => ({
    winsTie: updateWinsTie(node),
    goalTopic: node.topic("geometry_msgs/msg/PoseStamped", node.robot.goalUpdaterTopic, { wait: false }),
    // Only when asked for, since earlier releases lack the type.
    goalsTopic: node.has("output_goals")
      ? node.topic("nav_msgs/msg/Goals", node.robot.goalsUpdaterTopic, { wait: false })
      : undefined,
  }),
  tick(node, { winsTie, goalTopic, goalsTopic }) {
    const { input_goal, input_goals } = node.read();
    const goal = (laterThan(input_goal, goalTopic, winsTie) as PoseStamped | undefined) ?? input_goal;
    const update = posesPort.safeParse(laterThan(input_goals?.[0], goalsTopic, winsTie)?.goals ?? []).data;
    const goals = update?.length ? update : input_goals;
    node.write({ output_goal: stamped(goal, node) as never, output_goals: goals && allStamped(goals, node) });
    node.wakeAt(Infinity);
    return node.child.tick();
  },
});

/** The topic's last message, if it is stamped later than a pose. */
function laterThan(
  given: PoseStamped | undefined,
  topic: TopicReader | undefined,
  winsTie: boolean,
): Message | undefined {
  const heard = topic?.latest;
  // An update from before the clock jumped back has a stamp that would beat every new goal's.
  if (heard === undefined || heard.measuredS === -Infinity) return undefined;
  const [updateS, givenS] = [stampS(heard.message), stampS(given)];
  return updateS > givenS || (winsTie && updateS === givenS && updateS > 0) ? heard.message : undefined;
}

function stampS(message: Message | undefined): number {
  const stamp = (message?.header as { stamp?: Stamp } | undefined)?.stamp;
  return stamp ? toSeconds(stamp) : 0;
}
