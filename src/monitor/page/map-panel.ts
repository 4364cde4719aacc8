import type { MapView } from "../frame.js";
import { byId, svg } from "./dom.js";
import { patch } from "./patch.js";

export function showMap(map: MapView | undefined): void {
  byId("map-panel").hidden = map === undefined;
  if (map === undefined) return;
  const { rows, robot, route, trail } = map;
  const find = (pattern: RegExp): { x: number; y: number; text: string }[] =>
    rows.flatMap((row, y) => [...row.matchAll(pattern)].map(({ index: x, 0: text }) => ({ x, y, text })));
  const blocks = (pattern: RegExp): string =>
    find(pattern)
      .map(({ x, y, text }) => `M${x} ${y}h${text.length}v1H${x}z`)
      .join("");
  const heading = `translate(${robot.x} ${robot.y}) rotate(${(-robot.yawRad * 180) / Math.PI})`;
  byId("map").setAttribute("viewBox", `0 0 ${rows[0]?.length} ${rows.length}`);
  patch(byId("map"), [
    svg("path", { class: "wall", d: blocks(/#+/g) }),
    svg("path", { class: "box", d: blocks(/b+/g) }),
    svg("polyline", { class: "route", points: route.toReversed().join(" ") }),
    svg("polyline", { class: "trail", points: [...trail, [robot.x, robot.y]].join(" ") }),
    ...find(/[A-Z]/g).map(({ x, y, text }) => svg("text", { x: x + 0.5, y: y - 0.5 }, text)),
    svg("path", { class: "robot", d: "M.9 0L-.7 .7L-.3 0L-.7-.7z", transform: heading }),
  ]);
}
