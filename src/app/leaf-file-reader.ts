import { posePort } from "../geometry/pose-port.js";
import { declareLeaves } from "../nodes/declared/declare-leaves.js";
import { YamlFile } from "../nodes/declared/yaml-file.js";
import type { Transport } from "../ros/transport.js";
import { type LeafSet, unreadable } from "./leaf-set.js";

type Describe = Transport["describe"];

export type LeafFileReader = (file: string, read: (path: string) => string, describe: Describe) => LeafSet;

interface Declared {
  readonly text: string;
  readonly missingTypes: readonly string[];
  readonly set: LeafSet;
}

/**
 * A reader of leaf files that declares a file's leaves anew only if its text has changed, or a type that it lacked has
 * been installed. A tree can be loaded while the robot drives, and no tick runs meanwhile.
 */
export function leafFileReader(): LeafFileReader {
  const known = new Map<string, Declared>();
  return (file, read, describe) => {
    let text: string;
    try {
      text = read(file);
    } catch (error) {
      return unreadable(file, error);
    }
    const last = known.get(file);
    const isCurrent = last?.text === text && !last.missingTypes.some((type) => describe(type));
    const declared = isCurrent ? last : declare(file, text, describe);
    known.set(file, declared);
    return declared.set;
  };
}

function declare(name: string, text: string, describe: Describe): Declared {
  const file = new YamlFile({ file: name, text });
  const missingTypes: string[] = [];
  const leaves = declareLeaves(file, {
    poses: posePort,
    describe(type) {
      const schema = describe(type);
      if (schema === undefined) missingTypes.push(type);
      return schema;
    },
  });
  const locate: LeafSet["locate"] = (id, finding) => file.locate({ path: [id], isKey: true }, finding);
  return { text, missingTypes, set: { leaves, diagnostics: file.diagnostics, locate } };
}
