import { MemoryGraph } from "../../../src/adapters/memory/graph.js";
import { readText, treeFiles } from "../../../src/app/files.js";
import { readParameters } from "../../../src/app/node-parameters.js";
import { startRecording } from "../../../src/app/start-recording.js";
import { startRuntime } from "../../../src/app/start-runtime.js";
import { poseAt, scriptedNav2 } from "./scripted-nav2.js";
import { TREES } from "./trees.js";

const ACTIONS = { navigate_to_pose: "NavigateToPose", navigate_through_poses: "NavigateThroughPoses" };
const SERVICES = {
  change_state: "lifecycle_msgs/srv/ChangeState",
  get_state: "lifecycle_msgs/srv/GetState",
  get_available_transitions: "lifecycle_msgs/srv/GetAvailableTransitions",
  list_parameters: "rcl_interfaces/srv/ListParameters",
  get_parameters: "rcl_interfaces/srv/GetParameters",
  set_parameters: "rcl_interfaces/srv/SetParameters",
  start: "std_srvs/srv/Trigger",
  reload: "std_srvs/srv/Trigger",
};
const TOPICS = { "/bond": "bond/msg/Status", "/behavior_tree_log": "nav2_msgs/msg/BehaviorTreeLog" };

/** The navigator, started as the node starts it, among scripted Nav2 servers and a client. It is active unless told. */
export async function startNavigator({ parameters = {}, files: own = {}, active = true, ...options } = {}) {
  const graph = new MemoryGraph();
  const nav2 = scriptedNav2(graph, options.nav2);
  const files = { ...TREES, ...own };
  const given = {
    navigator: true,
    default_nav_to_pose_bt_xml: "plain.xml",
    default_nav_through_poses_bt_xml: "through.xml",
    ...parameters,
  };
  const logs = [];
  const transport = graph.node("/bt_navigator");
  const start = {
    transport: options.wrap?.(transport) ?? transport,
    parameters: readParameters(new Map(Object.entries(given)), undefined).parameters,
    settleMs: options.settleMs ?? 0,
    files: { read: (path) => files[path] ?? readText(path), list: treeFiles.list, packageShare: () => undefined },
    observers: [(event) => event.kind === "log" && event.level !== "info" && logs.push(event.message)],
  };
  const recording = await startRecording(start, () => {});
  const runtime = await startRuntime(recording.options);
  const client = startClient(graph);
  if (active) for (const label of ["configure", "activate"]) client.transition(label);
  return { graph, nav2, files, runtime, recording, logs, ...client };
}

function startClient(graph) {
  const node = graph.node("/client");
  const goals = new Map();
  const replies = [];
  const heard = { "/bond": [], "/behavior_tree_log": [] };
  node.open([
    ...Object.entries(ACTIONS).map(([name, type]) => ({
      kind: "actionClient",
      name: `/${name}`,
      type: `nav2_msgs/action/${type}`,
    })),
    ...Object.entries(SERVICES).map(([name, type]) => ({ kind: "serviceClient", name: `/bt_navigator/${name}`, type })),
    ...Object.entries(TOPICS).map(([name, type]) => ({
      kind: "subscription",
      name,
      type,
      qos: "reliable",
      delivery: "every",
    })),
  ]);
  node.listen((event) => {
    const goal = goals.get(event.goalId);
    if (event.kind === "response") Object.assign(replies[event.requestId], event.response, { atMs: graph.nowMs });
    if (event.kind === "message") keep(heard[event.topic], event.message);
    if (event.kind === "feedback")
      Object.assign(goal, { feedback: event.feedback, feedbackCount: goal.feedbackCount + 1 });
    if (event.kind === "result") Object.assign(goal, event.result, { status: event.status, endedMs: graph.nowMs });
    if (event.kind !== "goalReply") return;
    if (event.accepted) node.send({ kind: "requestResult", server: event.server, goalId: event.goalId });
    else goal.status = "rejected";
  });
  graph.advance(110);

  function until(condition, limitMs = 120_000) {
    const startMs = graph.nowMs;
    while (!condition()) {
      if (graph.nowMs - startMs > limitMs) throw new Error(`never: ${condition}`);
      graph.advance(1);
    }
    return graph.nowMs - startMs;
  }

  /** The goal gets its `status`, its result's fields and its latest `feedback` as they come. */
  function send(server, message) {
    const goalId = (goals.size + 1).toString(16).padStart(32, "c");
    const goal = {
      feedbackCount: 0,
      cancel: () => node.send({ kind: "cancelGoal", server, goalId, requestId: 0 }),
      ended() {
        until(() => goal.status);
        return goal;
      },
    };
    goals.set(goalId, goal);
    node.send({ kind: "sendGoal", server, goalId, goal: message });
    graph.advance(2);
    return goal;
  }

  /** The reply is filled in when it comes. */
  function call(service, request = {}) {
    node.send({ kind: "callService", server: `/bt_navigator/${service}`, requestId: replies.length, request });
    replies.push({});
    graph.advance(3);
    return replies.at(-1);
  }

  return {
    until,
    send,
    call,
    heard,
    goTo: (x, behavior_tree = "") => send("/navigate_to_pose", { pose: poseAt(x), behavior_tree }),
    goThrough: (xs, behavior_tree = "") =>
      send("/navigate_through_poses", { poses: xs.map((x) => poseAt(x)), behavior_tree }),
    transition: (label) => call("change_state", { transition: { id: 0, label } }),
    state: () => call("get_state").current_state.label,
  };
}

/** Only the latest thousand, so that an hour of it does not read as a leak. */
function keep(list, item) {
  if (list.push(item) > 1000) list.shift();
}
