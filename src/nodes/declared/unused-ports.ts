import { z } from "zod";
import { analyseScript } from "../../engine/script/analyse.js";
import { quoted } from "../../xml/diagnostic.js";
import { didYouMean } from "../../xml/did-you-mean.js";
import { reservedPort } from "../leaf-names.js";
import { namesIn } from "./condition.js";
import type { Declaration } from "./declaration.js";
import type { Mapping } from "./mapping.js";
import { portIn } from "./name-template.js";
import type { YamlFile } from "./yaml-file.js";

const USES =
  'map it to a field under inputs, read it in succeed_if, put it in the name as "{port}", or list it under ignored';

/**
 * The leaf's inputs, where those that do nothing are marked: the ones that it lists as `ignored`, and the ones under
 * `ports` that nothing reads, of which the file and any tree that sets them are warned.
 */
export function markUnusedPorts(file: YamlFile, leaf: Declaration, mapping: Mapping): Record<string, z.ZodType> {
  const { id, ignored = [], name, ports = {} } = leaf;
  const inputs = { ...mapping.inputs };
  const analysis = leaf.succeed_if === undefined ? undefined : analyseScript(leaf.succeed_if);
  if (analysis?.ok === false) return inputs;
  const used = [...Object.keys(leaf.inputs ?? {}), ...namesIn(analysis?.reads ?? []), portIn(name) ?? []].flat();

  for (const port of Object.keys(ports).filter((each) => !used.includes(each) && !ignored.includes(each))) {
    const place = { path: [id, "ports", port], isKey: true };
    if (port === `${leaf.kind}_name` && portIn(name) === undefined) {
      // BehaviorTree.ROS2's port for the server, which the leaf has without being asked.
      delete inputs[port];
      const message = `the default of ${quoted(port)} is the leaf's name, and not this`;
      if (ports[port] !== name) file.warn(place, "unused-port", message, `remove it, or write name: "{${port}}"`);
    } else {
      file.warn(place, "unused-port", `nothing reads ${quoted(port)}`, didYouMean(port, used) ?? USES);
      if (Object.hasOwn(inputs, port)) inputs[port] = ignoredPort(`in ${file.name}, ${USES}`);
    }
  }
  for (const [index, port] of ignored.entries()) {
    const isUsed = used.includes(port) || mapping.outputs.some((output) => output.port === port);
    const problem = isUsed ? "the leaf uses it" : reservedPort(port);
    const place = { path: [id, "ignored", index] };
    if (problem === undefined) inputs[port] = ignoredPort(true);
    else file.error(place, "bad-port", `the port ${quoted(port)} cannot be ignored: ${problem}`, "remove it here");
  }
  return inputs;
}

function ignoredPort(ignored: true | string): z.ZodType {
  return z.unknown().optional().meta({ description: "Has no effect", ignored });
}
