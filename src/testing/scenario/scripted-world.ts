import type { MemoryGraph } from "../../adapters/memory/graph.js";
import type { MemoryNode } from "../../adapters/memory/node.js";
import {
  ScriptedServer,
  type SeenGoal,
  type GoalScript as ServerScript,
} from "../../adapters/memory/scripted-server.js";
import type { Message } from "../../ros/message.js";
import { type Stamp, toStamp } from "../../ros/time.js";
import type { Parameters } from "../../runtime/parameters.js";
import type { Change, GoalScript, TopicScript } from "./read-scenarios.js";
import type { Witness } from "./witness.js";

/** A graph with no schemas matches endpoints by name alone. */
const ANY_TYPE = "scripted";
const TF_RATE_HZ = 10;

type CallScripts = NonNullable<NonNullable<Change["services"]>[string]>;

/** Which script a goal or a call took: the `turn`th use of a list at the top of a test, or in its timeline. */
export interface ScriptPlace {
  /** As the scenario spells it. */
  readonly name: string;
  readonly timelineIndex: number | undefined;
  readonly turn: number;
}

/** A list of scripts, of which the last repeats. */
class Turns<Script> {
  #turn = 0;

  constructor(
    readonly scripts: readonly Script[],
    readonly place: Omit<ScriptPlace, "turn">,
  ) {}

  next(): { readonly script: Script; readonly place: ScriptPlace } {
    const turn = this.#turn++;
    return { script: this.scripts[Math.min(turn, this.scripts.length - 1)] as Script, place: { ...this.place, turn } };
  }
}

/** The goals accepted, requests received or messages published under one name. */
interface Tally {
  count: number;
  last: Message | undefined;
}

/** The servers and publishers of a scenario. They are doubles, which prove nothing about a real robot. */
export class ScriptedWorld {
  /** By full name. */
  readonly servers = new Map<string, ScriptedServer>();
  /** Each goal that was answered, and each call. */
  readonly goals: { readonly seen: SeenGoal; readonly script: GoalScript; readonly place: ScriptPlace }[] = [];
  readonly calls: { readonly atMs: number; readonly script: CallScripts[number]; readonly place: ScriptPlace }[] = [];
  /** Hears when a goal starts or ends at its server. */
  onChange: () => void = () => {};
  readonly #graph: MemoryGraph;
  readonly #witness: Witness;
  readonly #fullNames = new Map<string, string>();
  readonly #unanswered = new Map<ServerScript, ReturnType<Turns<GoalScript>["next"]>>();
  readonly #tallies = new Map<string, Tally>();
  readonly #parameters: Parameters;
  readonly #node: MemoryNode;
  /** An absent entry is a server that is off. */
  readonly #goalScripts = new Map<string, Turns<GoalScript>>();
  readonly #services = new Map<string, { readonly node: MemoryNode; scripts: Turns<CallScripts[number]> }>();
  /** What stops each topic. */
  readonly #streams = new Map<string, () => void>();

  constructor(graph: MemoryGraph, parameters: Parameters, witness: Witness) {
    this.#witness = witness;
    witness.onPublish = (topic, message) => this.#count(topic, message);
    this.#graph = graph;
    this.#parameters = parameters;
    this.#node = graph.node("/scenario");
  }

  /** Throws an `EndpointError` for a name that ROS would refuse. */
  resolve(name: string): string {
    const fullName = this.#fullNames.get(name) ?? this.#node.resolve(name.replace(/^~/, "/bt_bridge"));
    this.#fullNames.set(name, fullName);
    return fullName;
  }

  /** It is the same object from then on. */
  tally(name: string): Tally {
    const tally = this.#tallies.get(this.resolve(name)) ?? { count: 0, last: undefined };
    this.#tallies.set(this.resolve(name), tally);
    return tally;
  }

  apply({ actions = {}, services = {}, topics = {}, robot }: Change, timelineIndex?: number): void {
    const turns = <Script>(name: string, scripts: Script[] | null): Turns<Script> | null =>
      scripts && new Turns(scripts, { name, timelineIndex });
    for (const [name, scripts] of Object.entries(actions)) this.#setAction(this.resolve(name), turns(name, scripts));
    for (const [name, scripts] of Object.entries(services)) this.#setService(this.resolve(name), turns(name, scripts));
    for (const [name, script] of Object.entries(topics)) this.#setTopic(this.resolve(name), script);
    if (robot !== undefined) this.#setRobot(robot);
  }

  #count(name: string, message: Message): void {
    const tally = this.tally(name);
    tally.count += 1;
    tally.last = message;
  }

  #onGoalChange(name: string, seen: SeenGoal): void {
    const { status, goal, script } = seen;
    const taken = this.#unanswered.get(script);
    if (taken && this.#unanswered.delete(script)) this.goals.push({ seen, ...taken });
    if (status === "executing") {
      this.#count(name, goal);
      this.#witness.noteStep(`accept ${name}`, true);
    } else {
      this.#witness.noteTraffic({ kind: "end", name, outcome: status });
    }
    this.onChange();
  }

  #setAction(name: string, scripts: Turns<GoalScript> | null): void {
    const server = this.servers.get(name);
    const wasOn = this.#goalScripts.delete(name);
    if (scripts === null) {
      if (wasOn) server?.kill();
      return;
    }
    this.#goalScripts.set(name, scripts);
    const script = (): ServerScript => {
      const taken = (this.#goalScripts.get(name) ?? scripts).next();
      const played = toServerScript(taken.script);
      this.#unanswered.set(played, taken);
      return played;
    };
    const onChange = (goal: SeenGoal): void => this.#onGoalChange(name, goal);
    if (!server) this.servers.set(name, new ScriptedServer(this.#graph, { name, type: ANY_TYPE, script, onChange }));
    else if (!wasOn) server.restart();
  }

  #setService(name: string, scripts: Turns<CallScripts[number]> | null): void {
    const running = this.#services.get(name);
    if (scripts === null) {
      running?.node.kill();
      this.#services.delete(name);
    } else if (running) {
      running.scripts = scripts;
    } else {
      const node = this.#graph.node(`${name}_server`);
      const service = { node, scripts };
      this.#services.set(name, service);
      node.open([{ kind: "serviceServer", name, type: ANY_TYPE }]);
      node.listen((event) => {
        if (event.kind !== "request") return;
        const taken = service.scripts.next();
        const { delay, response } = taken.script;
        this.calls.push({ atMs: this.#graph.nowMs, ...taken });
        this.#count(name, event.request);
        this.onChange();
        node.after(delay * 1000, () => node.send({ kind: "respond", requestId: event.requestId, response }));
      });
    }
  }

  #setTopic(topic: string, script: TopicScript | null): void {
    const { message = {}, rate = 0, age = 0 } = script ?? {};
    // Node 20 is several times slower to add a field to a spread than to assign it.
    const stamped = (): Message =>
      Object.assign({}, message, { header: Object.assign({ stamp: this.#stamp(age) }, message.header) });
    this.#stream(topic, rate, script ? stamped : undefined);
  }

  #setRobot(pose: Change["robot"]): void {
    const { global_frame: frame_id, robot_base_frame: child_frame_id } = this.#parameters;
    const { x = 0, y = 0, yaw = 0 } = pose ?? {};
    const rotation = { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) };
    const transform = { translation: { x, y, z: 0 }, rotation };
    const tf = (): Message => ({
      transforms: [{ header: { stamp: this.#stamp(0), frame_id }, child_frame_id, transform }],
    });
    this.#stream("/tf", TF_RATE_HZ, pose ? tf : undefined);
  }

  /** The publisher is latched, so that a message that goes only once is heard however late the node subscribes. */
  #stream(topic: string, rateHz: number, compose: (() => Message) | undefined): void {
    this.#streams.get(topic)?.();
    if (compose === undefined) return;
    this.#node.open([{ kind: "publisher", name: topic, type: ANY_TYPE, latched: true }]);
    const publish = (): void => {
      const message = compose();
      this.#count(topic, message);
      this.#node.send({ kind: "publish", topic, message });
      if (rateHz > 0) this.#streams.set(topic, this.#graph.after(1000 / rateHz, publish));
    };
    publish();
  }

  #stamp(ageS: number): Stamp {
    return toStamp(Number(this.#graph.clock.nowNs) / 1e9 - ageS);
  }
}

function toServerScript({ accept_after, duration, cancel_after, ...same }: GoalScript): ServerScript {
  return {
    ...same,
    acceptAfterMs: accept_after * 1000,
    durationMs: duration * 1000,
    cancelAfterMs: cancel_after * 1000,
  };
}
