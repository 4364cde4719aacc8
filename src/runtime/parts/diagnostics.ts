import type { Message } from "../../ros/message.js";
import { toStamp } from "../../ros/time.js";
import { describeTrouble } from "../events.js";
import type { Core, Part } from "../part.js";

const PERIOD_MS = 1000;
const LEVEL = { ok: 0, warn: 1, error: 2 } as const;

/** `/diagnostics`: tick overruns, absent servers, unconfirmed goals and trouble with the state file. */
export function diagnostics(core: Core): Part {
  const { link, runs, pacer } = core;
  const type = "diagnostic_msgs/msg/DiagnosticArray";
  const topic = link.open({ kind: "publisher", type, name: "/diagnostics", latched: false });
  let reportedOverruns = 0;
  let dueMs = -Infinity;

  function entry(name: string, level: number, problems: readonly string[], fine: string): Message {
    return {
      name: `${link.nodeName.slice(1)}: ${name}`,
      hardware_id: link.nodeName,
      level: problems.length > 0 ? level : LEVEL.ok,
      message: problems.join(" ") || fine,
      values: name === "ticks" ? [{ key: "overruns", value: String(pacer.overruns) }] : [],
    };
  }

  function stateProblems(): string[] {
    const { reason } = runs.status;
    const problem = core.stateKeeper?.problem ?? (reason?.code === "BAD_STATE_FILE" ? reason.message : undefined);
    return problem === undefined ? [] : [problem];
  }

  function report(): Message[] {
    const missed = pacer.overruns - reportedOverruns;
    reportedOverruns = pacer.overruns;
    const { needs, loadedMs } = runs.main;
    const clients = needs.endpoints.filter(({ kind }) => kind === "actionClient" || kind === "serviceClient");
    const absent = [...new Set(clients.map(({ name }) => name))]
      .filter((name) => link.discovery.isAbsent(name, loadedMs, link.steadyMs))
      .map((name) => `${name} is absent.`);
    const unconfirmed = link.ledger.openGoals.filter(({ state }) => state === "unconfirmed").map(describeTrouble);
    return [
      entry("ticks", LEVEL.warn, missed > 0 ? [`Overruns since the last report: ${missed}.`] : [], "On time."),
      entry("servers", LEVEL.warn, absent, "None is missing."),
      entry("goals", LEVEL.error, unconfirmed, "Every goal is accounted for."),
      ...(core.stateKeeper ? [entry("state file", LEVEL.error, stateProblems(), "Saved.")] : []),
    ];
  }

  return {
    observe(event) {
      if (event.kind === "goal" && event.goal.state === "unconfirmed") dueMs = -Infinity;
    },
    flush(isLast) {
      if (link.steadyMs < dueMs && !isLast) return;
      dueMs = link.steadyMs + PERIOD_MS;
      link.send({ kind: "publish", topic, message: { header: { stamp: toStamp(link.nowS) }, status: report() } });
    },
  };
}
