// The parts of the page that are text. Each is made afresh from the scene, and patched in.
import { STANDING_SIGNS } from "../../render/standing.js";
import type { NodeOutline } from "../../runtime/events.js";
import type { Value } from "../frame.js";
import { byId, html, row, tone } from "./dom.js";
import { formatJson, formatSeconds } from "./format.js";
import { nodeLink, timeLink } from "./links.js";
import { GOAL_LOOKS, LEVEL_LOOKS } from "./looks.js";
import { patch } from "./patch.js";
import type { Scene } from "./scene.js";
import { describeStanding } from "./tree-drawing.js";

const MARKED_FOR_S = 2;
const KEYS_SHOWN = 200;

/** In a gap an empty list must not say that there was nothing. */
function showList(scene: Scene, id: string, rows: readonly HTMLElement[]): void {
  const isUnknown = scene.latest.status?.state === "not recorded";
  patch(byId(id), isUnknown ? [html("li", { class: "note" }, "Not recorded.")] : rows);
}

export function showFailures(scene: Scene): void {
  const rows = (scene.latest.status?.failures ?? []).map((failure) => {
    const { uid, node, code, message, count } = failure;
    const when = html("small", {}, timeLink(scene, failure), count > 1 && `, ${count} times`);
    return html(
      "li",
      { ...tone("failed"), "data-key": uid },
      row(html("span", {}, nodeLink(scene, node), " ", when), html("strong", {}, `✗ ${code}`)),
      message,
    );
  });
  showList(scene, "failures", rows.reverse());
}

export function showGoals(scene: Scene): void {
  const rows = (scene.latest.goals ?? []).map((goal) => {
    const { id, node, server, fate, run, isOld, troubleText } = goal;
    const look = GOAL_LOOKS[fate];
    const owner = node === "" ? "An earlier process" : nodeLink(scene, node, isOld);
    return html(
      "li",
      { ...tone(look), "data-key": id, title: `Goal ${id}` },
      row(
        html("span", {}, owner, " ", html("small", {}, server)),
        html("span", { class: "pill" }, `${STANDING_SIGNS[look]} ${fate}`),
      ),
      html(
        "small",
        {},
        run !== null && html("span", { class: "id" }, `run ${run}`),
        " ",
        timeLink(scene, goal),
        troubleText && ` ${troubleText}`,
      ),
    );
  });
  showList(scene, "goals", rows.reverse());
}

export function showBlackboard(scene: Scene): void {
  const { blackboard = [], omittedKeys = 0, timeS } = scene.latest;
  const wanted = byId<HTMLInputElement>("key-filter").value.trim();
  const values = blackboard.filter(({ key }) => key.toLowerCase().includes(wanted.toLowerCase()));
  const notes = [
    omittedKeys > 0 && `Keys left out for their size: ${omittedKeys}. Choose keys with the parameter publish_keys.`,
    values.length === 0 && blackboard.length > 0 && `No key matches "${wanted}".`,
    values.length > KEYS_SHOWN && `${KEYS_SHOWN} of ${values.length} keys are shown. Filter to see the rest.`,
  ];
  showList(scene, "blackboard", [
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
  const rows = scene.lines.map((line) => {
    const { id, level, message } = line;
    const text = html("span", {}, level !== "info" && html("strong", {}, `${level} `), message);
    return html("li", { ...tone(LEVEL_LOOKS[level]), "data-key": id }, timeLink(scene, line), text);
  });
  patch(byId("log"), rows.reverse());
}

export function showDetails(scene: Scene, node: NodeOutline | undefined): void {
  byId("details-panel").hidden = node === undefined;
  if (node === undefined) return;
  const { tries = 0, startS = 0, endS = 0, failure, isFaded, isCause } = scene.nodes.get(node.uid) ?? {};
  const standing = scene.standing(node);
  const lastedS = (standing === "running" ? scene.latest.timeS : endS) - startS;
  const pairs = (lines: readonly (readonly [string, string])[]): HTMLElement[] =>
    lines.map(([name, text]) => html("code", {}, `${name} = ${text}`));
  const parts = [
    row(html("b", {}, node.name), html("small", {}, `${node.kind} ${node.id}`)),
    html("small", {}, node.path),
    html("strong", tone(standing), describeStanding(scene, node)),
    ...(isCause ? [html("p", {}, "It is the cause of the run's end.")] : []),
    ...(isFaded ? [html("p", {}, "That was in an earlier pass.")] : []),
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
