import { setImmediate, setTimeout } from "node:timers/promises";
import { MemoryGraph } from "../../adapters/memory/graph.js";
import { readText, shippedFile } from "../../app/files.js";
import { nodeParametersSchema } from "../../app/node-parameters.js";
import { startRecording } from "../../app/start-recording.js";
import { startRuntime } from "../../app/start-runtime.js";
import { STOP_SIGNALS } from "../../app/stop-signals.js";
import { UserError } from "../../app/user-error.js";
import type { Monitor } from "../../monitor/live.js";
import type { Observer } from "../../runtime/events.js";
import { SCENARIOS, type Scenario } from "../../sim/scenarios.js";
import { Simulation } from "../../sim/simulation.js";
import { World } from "../../sim/world.js";
import { printable } from "../../xml/diagnostic.js";
import { didYouMean } from "../../xml/did-you-mean.js";
import { drawResults } from "../demo/draw-scores.js";
import { paint } from "../demo/paint.js";
import { Scoreboard } from "../demo/scoreboard.js";
import { canDraw, liveScreen, plainScreen } from "../demo/screen.js";
import { tellStory } from "../demo/story.js";

const FRAME_MS = 50;
/** No robot is at stake, so its recording is written less often, and compresses better. */
const FLUSH_MS = 2000;

interface DemoOptions {
  readonly record?: string;
  /** The monitor's port, where 0 is any free one. */
  readonly monitor?: number;
}

/** Runs a shipped tree on the simulated robot: in real time on a terminal or for a monitor, and else at full speed. */
export async function demo(name = "blocked", options: DemoOptions = {}): Promise<number> {
  const scenario = findScenario(name);
  const graph = new MemoryGraph();
  const world = new World(readText(shippedFile(scenario.world)));
  const simulation = new Simulation(graph, world, scenario.equipment);
  const scoreboard = new Scoreboard();
  const isLive = canDraw(world);
  const monitor = options.monitor === undefined ? undefined : await openMonitor(options.monitor, simulation);
  const title = `Demo "${name}": ${scenario.description}${monitor ? `\nWatch it at ${monitor.url}` : ""}`;
  const screen = isLive ? liveScreen(title, simulation, scoreboard) : plainScreen(title, simulation);
  world.onChange = (news) => screen.say("world", news);

  let exitCode: number | undefined;
  const noteExit: Observer = (event) => {
    if (event.kind === "exit") exitCode = event.code;
  };
  const start = {
    transport: graph.node("/bt_bridge"),
    parameters: nodeParametersSchema.parse({
      record: options.record,
      tree: shippedFile(scenario.tree),
      blackboard: Object.entries(scenario.blackboard(world)),
      on_finish: "exit",
    }),
    settleMs: 0,
    observers: [tellStory(scoreboard, screen.say), noteExit, ...(monitor ? [monitor.observer] : [])],
  };
  const recording = await startRecording(start, screen.say, FLUSH_MS);
  const runtime = await startRuntime(recording.options);

  let onSignal = (): void => {};
  const signalled = new Promise<void>((resolve) => {
    onSignal = resolve;
  });
  function shutDown(signal: string): void {
    runtime.step({ kind: "shutdown", cause: signal, exitCode: 0 });
    onSignal();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, shutDown);
  while (exitCode === undefined) {
    const pause = isLive || monitor ? setTimeout(FRAME_MS) : setImmediate();
    graph.advance(FRAME_MS);
    screen.refresh();
    await pause;
  }
  await recording.close();

  screen.close();
  const others = Object.keys(SCENARIOS).filter((other) => other !== name);
  console.log(`\n${drawResults(scoreboard)}\n`);
  console.log(paint("dim", `The tree is config/${scenario.tree}. Other scenarios: ${others.join(", ")}.`));
  if (monitor) {
    console.log(`The monitor stays at ${monitor.url} until Ctrl-C.`);
    await signalled;
    await monitor.close();
  }
  for (const signal of STOP_SIGNALS) process.off(signal, shutDown);
  return exitCode;
}

async function openMonitor(port: number, simulation: Simulation): Promise<Monitor> {
  const { startMonitor } = await import("../../monitor/live.js");
  return startMonitor({ port, address: "127.0.0.1", simulation });
}

function findScenario(name: string): Scenario {
  const scenario = Object.hasOwn(SCENARIOS, name) ? SCENARIOS[name] : undefined;
  if (scenario) return scenario;
  const names = Object.keys(SCENARIOS);
  throw new UserError(
    `there is no scenario "${printable(name)}"; ${didYouMean(name, names) ?? `choose one of ${names.join(", ")}`}`,
  );
}
