import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serve, startNode } from "../runtime/harness.js";

const SERVERS = { "/work": undefined, "/drive": "base", "/dock": "base" };

export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (state >>> 8) / 2 ** 24;
  };
  return { next, pick: (list) => list[Math.floor(next() * list.length)] };
}

function randomTree(random, depth) {
  const child = () => randomTree(random, depth - 1);
  if (depth === 0) return random.pick(["<Work/>", "<Drive/>", "<Dock/>", "<Drive/>", '<ScriptCondition code="flag"/>']);
  const control = (id, ports = "") => `<${id}${ports}>${child()}${child()}</${id}>`;
  return random.pick([
    () => control(random.pick(["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"])),
    () => control("Parallel", ' success_count="1"'),
    () => `<ReactiveFallback><ScriptCondition code="flag"/>${child()}</ReactiveFallback>`,
    () => `<Timeout msec="${random.pick([20, 60, 300, 3000])}">${child()}</Timeout>`,
    () => `<Retry num_attempts="3">${child()}</Retry>`,
  ])();
}

/** A random tree, its faulty servers, and a graph that delays, reorders and loses messages until `calm`. */
export function stormyWorld(seed) {
  const random = seeded(seed);
  let stormy = true;
  const link = ({ kind }) => {
    if (!stormy || kind === "discovery") return undefined;
    const luck = random.next();
    return luck < 0.05
      ? "drop"
      : luck < 0.75
        ? random.next() * 20
        : luck < 0.93
          ? random.next() * 400
          : random.next() * 4000;
  };
  const graph = new MemoryGraph({ link });
  const script = () => ({
    acceptAfterMs: random.pick([0, 0, 50, 900]),
    reject: random.next() < 0.05,
    durationMs: random.pick([0, 100, 1500, 12_000]),
    outcome: random.pick(["succeeded", "aborted"]),
    feedback: random.pick([undefined, {}]),
    feedbackPeriodMs: 500,
    cancel: random.pick(["accept", "accept", "accept", "accept", "refuse", "ignore"]),
    cancelAfterMs: random.pick([0, 300, 1500]),
  });
  const servers = Object.keys(SERVERS).map((name) => ({
    name,
    server: serve(graph, name, script, { singleGoal: name === "/drive" }),
  }));
  const live = () => servers.flatMap(({ name, server }) => server.live.map(({ goalId }) => ({ goalId, name })));
  const xml = `<KeepRunningUntilFailure><ForceSuccess>${randomTree(random, 3)}</ForceSuccess></KeepRunningUntilFailure>`;
  const calm = () => {
    stormy = false;
  };
  return { random, graph, servers, live, xml, calm };
}

/**
 * Runs one random tree on a graph that delays (by under 5 s), reorders and loses messages, while servers restart and
 * the node crashes. After every step it holds the ledger against what the servers are really doing, and throws if the
 * promise is broken. `tamper` rewrites what the node hears. Returns the number of steps and of goals.
 */
export function runChaos(seed, { durationMs = 40_000, tamper = (event) => event } = {}) {
  const { random, graph, servers, live, xml, calm } = stormyWorld(seed);
  const totals = { steps: 0, goals: 0 };
  let violation;

  function boot() {
    const sent = new Set();
    const states = new Map();
    const transport = graph.node("/bt_bridge");
    const start = transport.start.bind(transport);
    transport.start = (periodMs, deliver) =>
      start(periodMs, (event) => {
        deliver(tamper(event));
        totals.steps += 1;
        const held = new Set(node.runtime.link.ledger.openGoals.map(({ id }) => id));
        const orphan = live().find(({ goalId }) => sent.has(goalId) && !held.has(goalId));
        if (orphan) violation ??= `a goal runs on ${orphan.name} that the ledger does not hold`;
      });

    function observe(event) {
      if (event.kind === "log" && event.level === "error") violation ??= event.message;
      if (event.kind === "goal") states.set(event.goal.id, event.goal);
      if (event.kind === "goal" && event.goal.state === "closed") states.delete(event.goal.id);
      if (event.kind !== "command" || event.command.kind !== "sendGoal") return;
      const { server, goalId } = event.command;
      const shares = (other) => other === server || (SERVERS[server] && SERVERS[other] === SERVERS[server]);
      const released = [...states.values()].filter(({ state }) => /withdrawn|canceling|unconfirmed/.test(state));
      const holder =
        released.find((goal) => shares(goal.server) && !node.runtime.link.discovery.hasLeft(goal.server))?.server ??
        live().find((goal) => sent.has(goal.goalId) && SERVERS[server] && shares(goal.name))?.name;
      if (holder) violation ??= `a goal was sent to ${server} while one on ${holder} held its resource`;
      sent.add(goalId);
      totals.goals += 1;
    }

    const node = startNode(xml, { graph, transport, parameters: { blackboard: [["flag", 0]] }, observers: [observe] });
    return node;
  }

  let node = boot();
  while (graph.nowMs < durationMs && !violation) {
    graph.advance(random.next() * 400);
    const luck = random.next();
    if (luck < 0.2) node.runtime.runs.write([["flag", random.pick([0, 0, 1])]]);
    else if (luck < 0.21) random.pick(servers).server.restart();
    else if (luck < 0.22) {
      graph.kill("/bt_bridge");
      node = boot();
    }
  }

  // Once the storm is over, every goal must come to a confirmed end.
  calm();
  node.call("stop");
  graph.advance(violation ? 0 : 30_000);
  const { openGoals } = node.runtime.link.ledger;
  if (openGoals.length > 0) violation ??= `goals stayed open: ${JSON.stringify(openGoals)}`;
  if (violation) throw new Error(`seed ${seed}, at ${graph.nowMs} ms: ${violation}\n${xml}`);
  return totals;
}
