import type { MemoryGraph } from "../../adapters/memory/graph.js";
import type { MemoryNode } from "../../adapters/memory/node.js";
import { ScriptedServer, type GoalScript as ServerScript } from "../../adapters/memory/scripted-server.js";
import type { Message } from "../../ros/message.js";
import { type Stamp, toStamp } from "../../ros/time.js";
import type { Parameters } from "../../runtime/parameters.js";
import type { Change, GoalScript, TopicScript } from "./read-scenarios.js";

/** A graph with no schemas matches endpoints by name alone. */
const ANY_TYPE = "scripted";
const TF_RATE_HZ = 10;

type CallScripts = NonNullable<NonNullable<Change["services"]>[string]>;

/** The servers and publishers of a scenario. They are doubles, which prove nothing about a real robot. */
export class ScriptedWorld {
  /** By full name. */
  readonly servers = new Map<string, ScriptedServer>();
  readonly #graph: MemoryGraph;
  readonly #parameters: Parameters;
  readonly #node: MemoryNode;
  /** Each holds the scripts that are left, of which the last repeats. An absent entry is a server that is off. */
  readonly #goalScripts = new Map<string, GoalScript[]>();
  readonly #services = new Map<string, { readonly node: MemoryNode; scripts: CallScripts }>();
  /** What stops each topic. */
  readonly #streams = new Map<string, () => void>();

  constructor(graph: MemoryGraph, parameters: Parameters) {
    this.#graph = graph;
    this.#parameters = parameters;
    this.#node = graph.node("/scenario");
  }

  /** Throws an `EndpointError` for a name that ROS would refuse. */
  resolve(name: string): string {
    return this.#node.resolve(name.replace(/^~/, "/bt_bridge"));
  }

  apply({ actions = {}, services = {}, topics = {}, robot }: Change): void {
    for (const [name, scripts] of Object.entries(actions)) this.#setAction(this.resolve(name), scripts);
    for (const [name, scripts] of Object.entries(services)) this.#setService(this.resolve(name), scripts);
    for (const [name, script] of Object.entries(topics)) this.#setTopic(this.resolve(name), script);
    if (robot !== undefined) this.#setRobot(robot);
  }

  #setAction(name: string, scripts: GoalScript[] | null): void {
    const server = this.servers.get(name);
    const wasOn = this.#goalScripts.delete(name);
    if (scripts === null) {
      if (wasOn) server?.kill();
      return;
    }
    this.#goalScripts.set(name, [...scripts]);
    const script = (): ServerScript => toServerScript(next(this.#goalScripts.get(name) ?? scripts));
    if (!server) this.servers.set(name, new ScriptedServer(this.#graph, { name, type: ANY_TYPE, script }));
    else if (!wasOn) server.restart();
  }

  #setService(name: string, scripts: CallScripts | null): void {
    const running = this.#services.get(name);
    if (scripts === null) {
      running?.node.kill();
      this.#services.delete(name);
    } else if (running) {
      running.scripts = [...scripts];
    } else {
      const node = this.#graph.node(`${name}_server`);
      const service = { node, scripts: [...scripts] };
      this.#services.set(name, service);
      node.open([{ kind: "serviceServer", name, type: ANY_TYPE }]);
      node.listen((event) => {
        if (event.kind !== "request") return;
        const { delay, response } = next(service.scripts);
        node.after(delay * 1000, () => node.send({ kind: "respond", requestId: event.requestId, response }));
      });
    }
  }

  #setTopic(topic: string, script: TopicScript | null): void {
    const { message = {}, rate = 0, age = 0 } = script ?? {};
    const stamped = (): Message => ({ ...message, header: { stamp: this.#stamp(age), ...(message.header as object) } });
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
      this.#node.send({ kind: "publish", topic, message: compose() });
      if (rateHz > 0) this.#streams.set(topic, this.#graph.after(1000 / rateHz, publish));
    };
    publish();
  }

  #stamp(ageS: number): Stamp {
    return toStamp(Number(this.#graph.clock.nowNs) / 1e9 - ageS);
  }
}

function next<Script>(scripts: Script[]): Script {
  return (scripts.length > 1 ? scripts.shift() : scripts[0]) as Script;
}

function toServerScript({ accept_after, duration, cancel_after, ...same }: GoalScript): ServerScript {
  return {
    ...same,
    acceptAfterMs: accept_after * 1000,
    durationMs: duration * 1000,
    cancelAfterMs: cancel_after * 1000,
  };
}
