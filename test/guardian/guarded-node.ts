import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { Guardian } from "../../src/guardian/guardian.js";
import { GuardianLink } from "../../src/guardian/guardian-link.js";
import { newProcessId, startNode } from "../runtime/harness.js";

const TURN_MS = 10;
const BOOT_MS = 400;

/** A double of the guardian's process and its pipe. As in Node, each turn of its loop runs timers, then reads. */
function guardianProcess(graph, settings, { onAnswer, onExit, onEvent }) {
  const transport = graph.node("/bt_bridge_guardian");
  const send = transport.send.bind(transport);
  transport.send = (command) => {
    onEvent({ ...command, process });
    send(command);
  };
  const pipe = [];
  let guardian;
  let checkMs = 0;
  const process = {
    state: "running",
    /** The ids of the goals that have been written to its pipe. */
    told: new Set(),
    send(report) {
      pipe.push(report);
      if (report.kind === "goal") process.told.add(report.goal.id);
    },
    closePipe: () => pipe.push(undefined),
    kill: () => end("killed"),
    setFrozen(isFrozen) {
      if (process.state === "running" || process.state === "frozen") process.state = isFrozen ? "frozen" : "running";
      transport.setFrozen(isFrozen);
    },
  };

  function end(state) {
    if (process.state !== "running" && process.state !== "frozen") return;
    process.state = state;
    transport.kill();
    onEvent({ kind: state, process });
    onExit(state);
  }

  function turn() {
    if (process.state === "running" || process.state === "frozen") graph.after(TURN_MS, turn);
    if (process.state !== "running") return;
    const say = (level, message) => onEvent({ kind: "log", level, message, process });
    guardian ??= new Guardian({ ...settings, transport, say, onDone: () => end("done") });
    if (graph.nowMs >= checkMs) checkMs = graph.nowMs + guardian.checkSilence();
    for (const report of pipe.splice(0)) {
      if (report) guardian.hear(report);
      else guardian.nodeDied();
      if (report?.kind === "heartbeat") onAnswer();
    }
  }

  graph.after(BOOT_MS, turn);
  return process;
}

/** As `startNode`, with a guardian. `onEvent` hears what each guardian sends and says, and how it ends. */
export function startGuardedNode(xml, options = {}) {
  const { graph = new MemoryGraph(), timeoutMs = 3000, onEvent = () => {}, tamper = (link) => link } = options;
  const transport = options.transport ?? graph.node("/bt_bridge");
  const settings = { nodeName: "/bt_bridge", processId: newProcessId(), timeoutMs };
  const guardians = [];
  const said = [];
  const link = new GuardianLink(
    tamper({
      transport,
      timeoutMs,
      say: (_, message) => said.push(message),
      onStall: (stalledMs) => node.runtime.step({ kind: "stalled", stalledMs }),
      startGuardian(onAnswer, onExit) {
        const guardian = guardianProcess(graph, settings, {
          onAnswer: () => transport.after(0, onAnswer),
          onExit: (how) => transport.after(0, () => onExit(how)),
          onEvent(event) {
            if (event.kind === "log") said.push(event.message);
            onEvent(event);
          },
        });
        guardians.push(guardian);
        return guardian;
      },
    }),
  );
  const node = startNode(xml, { ...options, ...settings, graph, transport: link.transport, parts: [link.part] });
  return Object.assign(node, {
    link,
    guardians,
    said,
    setFrozen: (isFrozen) => transport.setFrozen(isFrozen),
    kill() {
      transport.kill();
      guardians.at(-1).closePipe();
    },
  });
}
