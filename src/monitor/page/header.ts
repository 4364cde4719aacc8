import { STANDING_SIGNS } from "../../render/standing.js";
import type { Failure } from "../../runtime/events.js";
import { byId, html, setText, tone } from "./dom.js";
import { formatDate, formatSeconds } from "./format.js";
import { nodeLink, timeLink } from "./links.js";
import { RUN_LOOKS } from "./looks.js";
import { patch } from "./patch.js";
import type { Scene } from "./scene.js";

/** The line at the top, and the banner over the tree. */
export function showHeader(scene: Scene): void {
  const { status, latestRun, tick, timeS, wallMs, stamp, isCutOff } = scene.latest;
  const state = status?.state ?? "idle";
  const look = isCutOff ? "not recorded" : RUN_LOOKS[state];
  const name = scene.tree?.treeId ?? "bt_bridge";
  document.title = `${STANDING_SIGNS[look]} ${name} · bt_bridge`;
  setText(byId("tree-name"), name);
  byId("tree-name").title = scene.tree?.file ?? "";
  setText(byId("state"), `${STANDING_SIGNS[look]} ${state}${isCutOff ? ", then cut off" : ""}`);
  byId("state").dataset.tone = look;
  const run = latestRun ? [`run ${latestRun.id}`, `tick ${tick}`] : [];
  const parts = [formatDate(wallMs), ...run, formatSeconds(timeS), `ROS time ${stamp.toFixed(1)}`];
  patch(
    byId("moment"),
    parts.map((part) => html("span", { class: "clipped", title: part }, part)),
  );
  patch(byId("reason"), notices(scene));
}

function notices(scene: Scene): HTMLElement[] {
  const { status, latestRun, refusal, goals = [], breaks, isCutOff } = scene.latest;
  if (status === undefined) return [];
  const { state, reason, waiting_for } = status;
  const explain = ({ node, code, message }: Failure): (Node | string)[] => [
    ...(node ? [nodeLink(scene, node, latestRun?.isOld), " "] : []),
    html("strong", {}, code),
    ` ${message}`,
  ];
  const cutOff = "the node was killed or still runs, or the rest is lost. This is the last that is known.";
  const list = [
    isCutOff && html("p", tone("not recorded"), html("strong", {}, "The recording breaks off here: "), cutOff),
    state === "not recorded" && html("p", tone(state), html("strong", {}, "Not recorded: "), `${breaks?.at(-1)?.why}.`),
    ...goals
      .filter(({ state }) => state === "unconfirmed")
      .map(({ server }) =>
        html("p", tone("failed"), html("strong", {}, "Unconfirmed: "), `a goal on ${server} may still be running.`),
      ),
    reason && html("p", tone(RUN_LOOKS[state]), ...explain(reason)),
    refusal?.cause &&
      html("p", tone("failed"), "A goal was refused at ", timeLink(scene, refusal), ": ", ...explain(refusal.cause)),
    waiting_for.length > 0 && html("p", tone("halted"), `Waiting for ${waiting_for.join(", ")}`),
  ];
  return list.filter((notice) => notice instanceof HTMLElement);
}
