import { z } from "zod";
import { type LoadOptions, loadSpec } from "../../src/check/load-spec.js";
import type { NodeModel } from "../../src/engine/manifest.js";
import { input, output } from "../../src/engine/ports.js";

/** Models with no code behind them, which is all that the checker looks at. */
export const MODELS: NodeModel[] = [
  { id: "A", kind: "action", description: "", ports: {} },
  { id: "Read", kind: "action", description: "", ports: { x: input(z.unknown().optional()) } },
  { id: "Write", kind: "action", description: "", ports: { x: output(z.unknown()) } },
  { id: "Drive", kind: "action", description: "", ports: { speed: input(z.number().positive().default(0.2)) } },
  { id: "Home", kind: "action", description: "", ports: { to: input(z.unknown().meta({ defaultText: "{dock}" })) } },
  { id: "Updated", kind: "condition", description: "", ports: {}, impliedReads: ["goal"] },
  { id: "SeesObstacle", kind: "condition", description: "", ports: {}, readsTopic: true },
];

export const tree = (id: string, body: string) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;

/** A document whose main tree starts at line 2, column 1. */
export function documentOf(body: string, rest = "", format = ' BTCPP_format="4"') {
  return `<root${format} main_tree_to_execute="Main">${tree("Main", `\n${body}\n`)}${rest}</root>`;
}

export const version3 = (body: string, rest = "") => documentOf(body, rest, ' BTCPP_format="3"');
export const unmarked = (body: string, rest = "") => documentOf(body, rest, "");

export const load = (xml: string, options: LoadOptions = {}) => loadSpec(xml, { models: MODELS, ...options });

/** Each diagnostic as `severity code`. */
export const codes = (xml: string, options?: LoadOptions) =>
  load(xml, options).diagnostics.map(({ severity, code }) => `${severity} ${code}`);

/** Each diagnostic as `line:column message | fix`. */
export const said = (xml: string, options?: LoadOptions) =>
  load(xml, options)
    .diagnostics.map(({ line, column, message, fix }) => `${line}:${column} ${message} | ${fix}`)
    .join("\n");
