import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { builtinManifests } from "../../../src/engine/builtins.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { STOCK_FOLDER, STOCK_RELEASES } from "./support.js";

const ours = new Map([...builtinManifests(4), ...nav2Leaves.map((leaf) => [leaf.id, leaf])]);

/** Where a palette departs from the source of its own release, which is what we follow. */
const PALETTE_SLIPS = new Set([
  "FollowPath.controller_id",
  "SmoothPath.smoother_id",
  "ComputeAndTrackRoute.execution_time",
]);
/** Defaults that say the same as a port which is not given. */
const AS_ABSENT = /^(""|false|"base_link"|.*infinity.*)$/;

function portsOf(release) {
  const xml = readFileSync(`${STOCK_FOLDER}nav2-${release}/models/nav2_tree_nodes.xml`, "utf8");
  const nodes = xml.matchAll(/<(Action|Condition|Control|Decorator) ID="(\w+)"\s*(?:\/>|>(.*?)<\/\1>)/gs);
  return Array.from(nodes, ([, kind, id, body = ""]) => ({
    id,
    kind: kind.toLowerCase(),
    ports: Array.from(body.matchAll(/<(\w+)_port ([^>]*)>/g), ([, direction, attributes]) => ({
      direction: direction === "bidirectional" ? "inout" : direction,
      name: /name="(\w+)"/.exec(attributes)[1],
      given: /default=(["'])(.*?)\1/.exec(attributes)?.[2].replaceAll("&quot;", '"'),
    })),
  }));
}

function differenceOf(id, { name, direction, given }) {
  const port = ours.get(id).ports[name];
  if (PALETTE_SLIPS.has(`${id}.${name}`)) return [];
  if (port?.direction !== direction) return `${id}.${name} is ${port?.direction}, not ${direction}`;
  const { defaultText } = port;
  if (given === undefined || (defaultText === undefined && AS_ABSENT.test(given))) return [];
  const isSame = given.replaceAll('"', "") === defaultText || Number(given) === Number(defaultText);
  return isSame ? [] : `${id}.${name} defaults to ${defaultText}, not ${given}`;
}

describe.skipIf(!existsSync(STOCK_FOLDER))("Nav2's palettes", () => {
  it.each(STOCK_RELEASES)("of %s have no node, port or default that we lack", (release) => {
    const nodes = portsOf(release);
    expect(nodes.length).toBeGreaterThan(50);
    expect(nodes.map(({ id }) => [id, ours.get(id)?.kind])).toEqual(nodes.map(({ id, kind }) => [id, kind]));
    expect(nodes.flatMap(({ id, ports }) => ports.flatMap((port) => differenceOf(id, port)))).toEqual([]);
  });
});
