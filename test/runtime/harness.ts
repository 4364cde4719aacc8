import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { ScriptedServer } from "../../src/adapters/memory/scripted-server.js";
import { navigationLeaves } from "../../src/navigation/leaves.js";
import { defineActionLeaf } from "../../src/nodes/action-leaf.js";
import { parametersSchema } from "../../src/runtime/parameters.js";
import { Runtime } from "../../src/runtime/runtime.js";

const WORK = "test_msgs/action/Fibonacci";
const work = (id, server, resource?) =>
  defineActionLeaf({ id, action: { type: WORK }, server, resource, toGoal: () => ({}) });

/** `Work` has no resource. `Drive` and `Dock` share `base`. */
export const testLeaves = [work("Work", "work"), work("Drive", "drive", "base"), work("Dock", "dock", "base")];

export const document = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;

export function serve(graph, name, script = {}, options = {}) {
  return new ScriptedServer(graph, { name, type: WORK, script, ...options });
}

let processes = 0;

export const newProcessId = () => (++processes * 0x9e3779b1).toString(16).padEnd(16, "a");

/** A runtime on the in-memory graph, with an operator's node beside it. `xml` is a document or the body of a tree. */
export function startNode(xml, options = {}) {
  const { graph = new MemoryGraph(), name = "/bt_bridge", leaves = [], parameters = {}, settleMs = 0 } = options;
  const files = { "tree.xml": xml.includes("<root") ? xml : document(xml), ...options.files };
  const events = [];
  const runtime = new Runtime({
    transport: options.transport ?? graph.node(name),
    parameters: parametersSchema.parse({ tree: "tree.xml", ...parameters }),
    processId: options.processId ?? newProcessId(),
    settleMs,
    files: {
      read(path) {
        if (files[path] === undefined) throw new Error(`cannot read ${path}`);
        return files[path];
      },
      packageShare: () => undefined,
    },
    leaves: () => ({ leaves: [...navigationLeaves, ...testLeaves, ...leaves], diagnostics: [] }),
    parts: options.parts,
    store: options.store,
    observers: options.observers ?? [(event) => event.kind !== "input" && events.push(event)],
  });
  const of = (kind) => events.filter((event) => event.kind === kind);
  let operator;
  const ask = () => {
    operator ??= startOperator(graph, name);
    return operator;
  };
  return {
    graph,
    runtime,
    files,
    events,
    of,
    /** Advances until the condition holds, and returns how long that took. */
    until(condition, limitMs = 60_000) {
      const startMs = graph.nowMs;
      while (!condition()) {
        if (graph.nowMs - startMs > limitMs) throw new Error(`still ${JSON.stringify(runtime.status)}: ${condition}`);
        graph.advance(5);
      }
      return graph.nowMs - startMs;
    },
    untilState(state, limitMs?) {
      return this.until(() => runtime.status.state === state, limitMs);
    },
    commands: (kind) => of("command").flatMap(({ command }) => (command.kind === kind ? [command] : [])),
    published(topic) {
      const messages = this.commands("publish").filter((command) => command.topic === topic.replace("~", name));
      return messages.map(({ message }) => (typeof message.data === "string" ? JSON.parse(message.data) : message));
    },
    logs: (level) => of("log").flatMap((event) => (event.level === level ? [event.message] : [])),
    get: (key) => runtime.runs.blackboard.get(key),
    call: (service) => ask().call(service),
    send: (topic, message) => ask().send(topic, message),
    shutDown: () => runtime.step({ kind: "shutdown", cause: "SIGINT.", exitCode: 0 }),
  };
}

function startOperator(graph, name) {
  const node = graph.node(`${name}_operator`);
  const replies = [];
  node.open([
    ...["start", "stop", "pause", "resume", "reload"].map((to) => ({
      kind: "serviceClient",
      name: `${name}/${to}`,
      type: "std_srvs/srv/Trigger",
    })),
    ...["run", "set_blackboard"].map((to) => ({
      kind: "publisher",
      name: `${name}/${to}`,
      type: "std_msgs/msg/String",
    })),
    { kind: "publisher", name: `${name}/goal_pose`, type: "geometry_msgs/msg/PoseStamped" },
  ]);
  node.listen((event) => event.kind === "response" && Object.assign(replies[event.requestId], event.response));
  graph.advance(3);
  return {
    /** The reply is filled in when it comes. */
    call(service) {
      node.send({ kind: "callService", server: `${name}/${service}`, requestId: replies.length, request: {} });
      replies.push({});
      graph.advance(3);
      return replies.at(-1);
    },
    send(topic, message) {
      const data = typeof message === "string" ? message : JSON.stringify(message);
      node.send({ kind: "publish", topic: `${name}/${topic}`, message: topic === "goal_pose" ? message : { data } });
      graph.advance(3);
    },
  };
}
