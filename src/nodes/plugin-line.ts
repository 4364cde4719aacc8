import { messageOf, traceOf } from "../engine/thrown.js";
import { TickError } from "../engine/tick-error.js";
import { EndpointError } from "../ros/transport.js";

/** The folder of this program's own code. */
const OURS = import.meta.url.replace(/^file:\/\/|nodes\/[^/]*$/g, "");

/**
 * The line of a plugin that made an error. Only the file's own name, so that a recording replays from another folder.
 * Without an error it is the line that has called us, which is where a node is defined.
 */
export function pluginLine(error = new Error()): string | undefined {
  const frames = [...traceOf(error).matchAll(/^ +at (?!.*node_modules).*\/([^/]+\.m?js:\d+)/gm)];
  return frames.find(([frame]) => !frame.includes(OURS))?.[1];
}

/** Calls a node's `create` or `setup`. An endpoint that cannot be opened names itself, and callers know it by its class. */
export function buildWithPluginLine<Built>(build: () => Built, definedAt: string | undefined): Built {
  try {
    return build();
  } catch (error) {
    throw error instanceof EndpointError ? error : withPluginLine(error, definedAt);
  }
}

/** Names the plugin's line that threw, or else the one that defines the node. A child's error has its place already. */
export function withPluginLine(error: unknown, definedAt: string | undefined): unknown {
  if (!(error instanceof Error) || error instanceof TickError) return error;
  const line = pluginLine(error);
  const place = line?.split(":")[0] === definedAt?.split(":")[0] ? line : (definedAt ?? line);
  return place ? new Error(`${messageOf(error)} (${place})`, { cause: error }) : error;
}
