// The parts of the page that are text. Each is made afresh from the scene, and patched in.
import { STANDING_SIGNS, type Standing } from "../../render/standing.js";
import type { Failure, GoalSummary, LogLevel, NodeOutline, RunState } from "../../runtime/events.js";
import type { Value } from "../frame.js";
import { byId, html, setText, tone } from "./dom.js";
import { formatJson, formatSeconds } from "./format.js";
import { patch } from "./patch.js";
import type { Scene } from "./scene.js";
import { describeStanding } from "./tree-drawing.js";

const MARKED_FOR_S = 2;
const KEYS_SHOWN = 200;

const RUN_LOOKS: Readonly<Record<RunState, Standing>> = {
  idle: "never tried",
  waiting: "halted",
  running: "running",
  paused: "halted",
  stopping: "halted",
  succeeded: "succeeded",
  failed: "failed",
  stopped: "halted",
  error: "failed",
};

export const LEVEL_LOOKS: Readonly<Record<LogLevel, Standing>> = {
  info: "never tried",
  warn: "halted",
  error: "failed",
};

export function showHeader(scene: Scene): void {
  const { status, run, tick, timeS, stamp, goals = [] } = scene.latest;
  const state = status?.state ?? "idle";
  const look = RUN_LOOKS[state];
  const name = scene.tree?.treeId ?? "bt_bridge";
  document.title = `${STANDING_SIGNS[look]} ${name} · bt_bridge`;
  setText(byId("tree-name"), name);
  byId("tree-name").title = scene.tree?.file ?? "";
  setText(byId("state"), `${STANDING_SIGNS[look]} ${state}`);
  byId("state").dataset.tone = look;
  const parts = [...(run === null ? [] : [`run ${run}`, `tick ${tick}`]), formatSeconds(timeS)];
  setText(byId("moment"), [...parts, `ROS time ${stamp.toFixed(1)}`].join("  ·  "));

  const notices = goals
    .filter(({ state }) => state === "unconfirmed")
    .map(({ server }) =>
      html("p", tone("failed"), html("strong", {}, "Unconfirmed: "), `a goal on ${server} may still be running.`),
    );
  if (status?.reason) notices.push(html("p", tone(look), ...describeReason(scene, status.reason)));
  if (status?.waiting_for.length) notices.push(html("p", tone(look), `Waiting for ${status.waiting_for.join(", ")}`));
  patch(byId("reason"), notices);
}

function describeReason(scene: Scene, { node, code, message }: Failure): (Node | string)[] {
  return [...(node ? [nodeLink(scene, node), " "] : []), html("strong", {}, code), ` ${message}`];
}

/** A node of an earlier tree is named by its path. */
function nodeLink(scene: Scene, path: string): HTMLElement {
  const node = scene.byPath.get(path);
  return node ? html("button", { "data-uid": node.uid, title: path }, scene.label(node)) : html("span", {}, path);
}

export function showFailures(scene: Scene): void {
  const rows = (scene.latest.status?.failures ?? []).map(({ node, code, message }) =>
    html("li", tone("failed"), row(nodeLink(scene, node), html("strong", {}, `✗ ${code}`)), message),
  );
  patch(byId("failures"), rows.reverse());
}

export function showGoals(scene: Scene): void {
  const rows = (scene.latest.goals ?? []).map((goal) => {
    const look = goalLook(goal);
    const owner = goal.node === "" ? "An earlier process" : nodeLink(scene, goal.node);
    return html(
      "li",
      { ...tone(look), title: `Goal ${goal.id}` },
      row(
        html("span", {}, owner, " ", html("small", {}, goal.server)),
        html("span", { class: "pill" }, `${STANDING_SIGNS[look]} ${goal.outcome ?? goal.state}`),
      ),
      goal.trouble && html("small", {}, `${goal.trouble.code}: ${goal.trouble.message}`),
    );
  });
  patch(byId("goals"), rows.reverse());
}

function goalLook({ state, outcome }: GoalSummary): Standing {
  if (state === "queued" || outcome === "unsent") return "never tried";
  if (state === "sent" || state === "active") return "running";
  if (state === "withdrawn" || state === "canceling" || outcome === "canceled") return "halted";
  return outcome === "succeeded" ? "succeeded" : "failed";
}

export function showBlackboard({ latest: { blackboard = [], omittedKeys = 0, timeS } }: Scene): void {
  const wanted = byId<HTMLInputElement>("key-filter").value.trim();
  const values = blackboard.filter(({ key }) => key.toLowerCase().includes(wanted.toLowerCase()));
  const notes = [
    omittedKeys > 0 && `Keys left out for their size: ${omittedKeys}. Choose keys with the parameter publish_keys.`,
    values.length === 0 && blackboard.length > 0 && `No key matches "${wanted}".`,
    values.length > KEYS_SHOWN && `${KEYS_SHOWN} of ${values.length} keys are shown. Filter to see the rest.`,
  ];
  patch(byId("blackboard"), [
    ...notes.flatMap((note) => (note ? [html("li", { class: "note" }, note)] : [])),
    ...values.slice(0, KEYS_SHOWN).map((value) => valueRow(value, timeS)),
  ]);
}

function valueRow({ key, json, changedS }: Value, timeS: number): HTMLElement {
  const isFresh = changedS !== undefined && timeS - changedS < MARKED_FOR_S;
  const when = changedS === undefined ? "" : `${isFresh ? "▲ changed at" : "since"} ${formatSeconds(changedS)}`;
  return html(
    "li",
    { ...tone("running"), "data-key": key, class: isFresh ? "changed" : undefined },
    row(html("b", {}, key), html("small", {}, when)),
    html("pre", {}, formatJson(json)),
  );
}

export function showLog(scene: Scene): void {
  const rows = scene.lines.map(({ atS, level, message }) =>
    html(
      "li",
      tone(LEVEL_LOOKS[level]),
      html("small", {}, formatSeconds(atS)),
      html("span", {}, level !== "info" && html("strong", {}, `${level} `), message),
    ),
  );
  patch(byId("log"), rows.reverse());
}

export function showDetails(scene: Scene, node: NodeOutline | undefined): void {
  byId("details-panel").hidden = node === undefined;
  if (node === undefined) return;
  const { tries = 0, startS = 0, endS = 0, failure } = scene.nodes.get(node.uid) ?? {};
  const standing = scene.standing(node);
  const lastedS = (standing === "running" ? scene.latest.timeS : endS) - startS;
  const pairs = (lines: readonly (readonly [string, string])[]): HTMLElement[] =>
    lines.map(([name, text]) => html("code", {}, `${name} = ${text}`));
  const parts = [
    row(html("b", {}, node.name), html("small", {}, `${node.kind} ${node.id}`)),
    html("small", {}, node.path),
    html("strong", tone(standing), describeStanding(scene, node)),
    ...(tries > 0 ? [html("p", {}, `Try ${tries}: from ${formatSeconds(startS)}, for ${formatSeconds(lastedS)}`)] : []),
    ...pairs(Object.entries(node.ports)),
  ];
  if (failure) {
    const { atS, code, message, inputs } = failure;
    const read = inputs.map(([port, json]) => [port, formatJson(json)] as const);
    parts.push(
      html("p", tone("failed"), html("strong", {}, `${code} at ${formatSeconds(atS)}: `), message),
      ...(inputs.length > 0 ? [html("small", {}, "It had read:"), ...pairs(read)] : []),
    );
  }
  patch(byId("details"), parts);
}

function row(left: HTMLElement, right: HTMLElement): HTMLElement {
  return html("div", { class: "row" }, left, right);
}
