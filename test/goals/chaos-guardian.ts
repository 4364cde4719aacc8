import { GIVE_UP_MS } from "../../src/guardian/guardian.js";
import { startGuardedNode } from "../guardian/guarded-node.js";
import { followPace } from "../runtime/follow-pace.js";
import { stormyWorld } from "./chaos.js";

const TIMEOUT_MS = 3000;
/** A heartbeat's period, a guardian's start, and a few turns of its loop. */
const SLACK_MS = 800;
const OTHERS_GOAL = "f".repeat(32);

/**
 * As `runChaos`, while the node and its guardian are killed and frozen, separately and together, and another client
 * has a goal running. It throws if a guardian is late, wrong or left behind. Returns how often each thing happened.
 */
export function runGuardedChaos(seed, { durationMs = 60_000, tamper = undefined } = {}) {
  const { random, graph, servers, live, xml, calm } = stormyWorld(seed);
  const totals = { deaths: 0, stalls: 0, replaced: 0, cancels: 0 };
  const nodes = [];
  let violation;

  const other = graph.node("/other");
  other.open([{ kind: "actionClient", name: "/work", type: "test_msgs/action/Fibonacci" }]);
  other.listen(() => {});

  function boot() {
    const life = { sent: new Set(), cancelled: new Set(), isAlive: true, mustStall: false, longestFreezeMs: 0 };
    const running = () => live().filter(({ goalId }) => life.sent.has(goalId));
    const transport = graph.node("/bt_bridge");
    followPace(graph, transport);
    const send = transport.send.bind(transport);
    transport.send = (command) => {
      if (command.kind === "sendGoal") {
        const guardian = node.guardians.at(-1);
        if (guardian.state === "running" && !guardian.told.has(command.goalId)) violation ??= "a goal left untold";
        life.sent.add(command.goalId);
      }
      send(command);
    };

    function onEvent({ kind, goalId, message, process }) {
      if (kind === "cancelGoal") {
        const isOwn = nodes.some(({ sent }) => sent.has(goalId)) && process.told.has(goalId);
        if (!isOwn) violation ??= "the guardian cancelled a goal that was not its node's";
        totals.cancels += 1;
        life.cancelled.add(goalId);
      }
      if (kind === "log" && message.includes("stuck")) {
        // A node that wakes just as its guardian acts may have ended its run already.
        life.mustStall = !(life.stalledMs > life.frozenMs);
        if (graph.nowMs - life.frozenMs < TIMEOUT_MS || life.frozenMs === undefined) violation ??= "a false alarm";
      }
      if (kind === "done" && life.isAlive) violation ??= "the guardian left a live node";
      const unreported = ({ name }) => !node.said.some((line) => line.includes("gives up") && line.includes(name));
      if (kind === "done" && running().some(unreported)) violation ??= "the guardian left a goal running unreported";
    }

    function observe(event) {
      if (event.kind !== "input") return;
      const isStall = event.input.kind === "stalled";
      if (isStall) totals.stalls += 1;
      if (isStall) life.stalledMs = graph.nowMs;
      if (isStall && life.longestFreezeMs < TIMEOUT_MS - 50) violation ??= "the node took a short freeze for a stall";
      if (life.mustStall && !isStall) violation ??= "the node woke and went on with its run";
      life.mustStall = false;
    }

    const parameters = { blackboard: [["flag", 0]] };
    const node = startGuardedNode(xml, { graph, transport, parameters, onEvent, tamper, observers: [observe] });
    nodes.push(Object.assign(life, { node, running }));
    return life;
  }

  /** The node does nothing for so long. A guardian that is awake throughout must act in time. */
  function outage(life, ms, actsAfterMs) {
    const guardian = life.node.guardians.at(-1);
    const isAwake = guardian.state === "running";
    const goals = life.running();
    graph.advance(Math.min(ms, actsAfterMs));
    const missed = life
      .running()
      .some(({ goalId }) => goals.some((goal) => goal.goalId === goalId) && !life.cancelled.has(goalId));
    if (isAwake && ms >= actsAfterMs && missed) violation ??= "the guardian did not cancel in time";
    graph.advance(Math.max(0, ms - actsAfterMs));
  }

  let life = boot();
  while (graph.nowMs < durationMs && !violation) {
    graph.advance(random.next() * 400);
    const { node } = life;
    const guardian = node.guardians.at(-1);
    const luck = random.next();
    if (!node.runtime.runs.isUnderWay) node.runtime.runs.start();
    if (luck < 0.2) node.runtime.runs.write([["flag", random.pick([0, 0, 1])]]);
    else if (luck < 0.21) random.pick(servers).server.restart();
    else if (luck < 0.22) other.send({ kind: "sendGoal", server: "/work", goalId: OTHERS_GOAL, goal: {} });
    else if (luck < 0.29) {
      const [ofNode, ofGuardian] = [
        random.pick(["kill", "freeze", "freeze", ""]),
        random.pick(["kill", "freeze", "", ""]),
      ];
      const ms = random.pick([100, 2900, 3100, 3250, 4500, 7000]);
      if (ofGuardian === "kill") guardian.kill();
      if (ofGuardian === "freeze") guardian.setFrozen(true);
      if (ofNode === "kill") {
        totals.deaths += 1;
        life.isAlive = false;
        node.kill();
        outage(life, ms, SLACK_MS);
        life = boot();
      } else if (ofNode === "freeze") {
        life.frozenMs = graph.nowMs;
        life.longestFreezeMs = Math.max(life.longestFreezeMs, ms);
        node.setFrozen(true);
        outage(life, ms, TIMEOUT_MS + SLACK_MS);
        node.setFrozen(false);
      } else {
        graph.advance(ms);
      }
      guardian.setFrozen(false);
      graph.advance(60);
      life.frozenMs = undefined;
    }
  }

  calm();
  graph.advance(violation ? 0 : GIVE_UP_MS + SLACK_MS);
  for (const { node, isAlive } of nodes) {
    totals.replaced += node.guardians.length - 1;
    const count = node.guardians.filter(({ state }) => state === "running").length;
    if (count !== Number(isAlive)) violation ??= `a ${isAlive ? "live" : "dead"} node has ${count} guardians`;
  }
  life.node.call("stop");
  graph.advance(violation ? 0 : 30_000);
  if (nodes.some(({ running }) => running().length > 0)) violation ??= "a goal outlived the storm";
  if (violation) throw new Error(`seed ${seed}, at ${graph.nowMs} ms: ${violation}\n${xml}`);
  return totals;
}
