// The parts of the page that are text. Each is made afresh from the scene, and patched in.
import { STANDING_SIGNS, type Standing } from "../../render/standing.js";
import type { Failure, GoalSummary, LogLevel, NodeOutline, RunState } from "../../runtime/events.js";
import type { Value } from "../frame.js";
import { byId, formatTime, html, patch, setText, tone } from "./dom.js";
import type { Scene } from "./scene.js";
import { describeStanding } from "./tree-drawing.js";

const MARKED_FOR_S = 2;
const KEYS_SHOWN = 200;
const LONGEST_LINE = 32;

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
  const parts = [...(run === null ? [] : [`run ${run}`, `tick ${tick}`]), formatTime(timeS)];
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

export function showBlackboard({ latest: { blackboard = [], timeS } }: Scene): void {
  const wanted = byId<HTMLInputElement>("key-filter").value.trim().toLowerCase();
  const values = blackboard.filter(({ key }) => key.toLowerCase().includes(wanted));
  const rows = values.slice(0, KEYS_SHOWN).map((value) => valueRow(value, timeS));
  if (values.length > KEYS_SHOWN) rows.push(html("li", {}, `${values.length - KEYS_SHOWN} more: filter to see them.`));
  patch(byId("blackboard"), rows);
}

function valueRow({ key, json, changedS }: Value, timeS: number): HTMLElement {
  const isFresh = changedS !== undefined && timeS - changedS < MARKED_FOR_S;
  const when = changedS === undefined ? "" : `${isFresh ? "▲ changed at" : "since"} ${formatTime(changedS)}`;
  return html(
    "li",
    { ...tone("running"), class: isFresh ? "changed" : undefined },
    row(html("b", {}, key), html("small", {}, when)),
    html("pre", {}, layOut(JSON.parse(json), "")),
  );
}

/** JSON with whatever is short on one line, so that a pose takes a few lines and not twenty. */
function layOut(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const tagged = Object.entries(value).find(([key]) => key === "$number" || key === "$bigint");
  if (tagged) return String(tagged[1]);
  const inner = `${indent}  `;
  const fields = Object.entries(value).map(([key, field]) => `${isList ? "" : `${key}: `}${layOut(field, inner)}`);
  const [open, close] = isList ? "[]" : "{}";
  const line = `${open}${fields.join(", ")}${close}`;
  return line.length <= LONGEST_LINE ? line : `${open}\n${inner}${fields.join(`,\n${inner}`)}\n${indent}${close}`;
}

export function showLog(scene: Scene): void {
  const rows = scene.lines.map(({ atS, level, message }) =>
    html(
      "li",
      tone(LEVEL_LOOKS[level]),
      html("small", {}, formatTime(atS)),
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
    ...(tries > 0 ? [html("p", {}, `Try ${tries}: from ${formatTime(startS)}, for ${formatTime(lastedS)}`)] : []),
    ...pairs(Object.entries(node.ports)),
  ];
  if (failure) {
    const { atS, code, message, inputs } = failure;
    const read = inputs.map(([port, json]) => [port, layOut(JSON.parse(json), "")] as const);
    parts.push(
      html("p", tone("failed"), html("strong", {}, `${code} at ${formatTime(atS)}: `), message),
      ...(inputs.length > 0 ? [html("small", {}, "It had read:"), ...pairs(read)] : []),
    );
  }
  patch(byId("details"), parts);
}

function row(left: HTMLElement, right: HTMLElement): HTMLElement {
  return html("div", { class: "row" }, left, right);
}
