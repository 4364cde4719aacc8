import { builtinManifests } from "../engine/builtins.js";

const XML_TAGS = ["Action", "Condition", "Control", "Decorator", "BehaviorTree", "TreeNodesModel", "root", "include"];

/** Why a leaf cannot have this ID, if it cannot. */
export function reservedId(id: string): string | undefined {
  if (!/^[A-Za-z_][\w.-]*$/.test(id)) return "an ID is an XML tag, made of letters, digits and underscores";
  if (XML_TAGS.includes(id)) return "the tree format uses that tag";
  const builtIn = builtinManifests(4).get(id) ?? builtinManifests(3).get(id);
  return builtIn && !builtIn.yieldsItsId ? "a built-in node has that ID" : undefined;
}

/** Why a leaf cannot have a port of this name, if it cannot. */
export function reservedPort(name: string): string | undefined {
  if (!/^[A-Za-z]\w*$/.test(name)) return "a name starts with a letter, and has only letters, digits and underscores";
  if (name === "error") return "every leaf has that output already";
  return name === "name" || name === "ID" ? "the tree format uses that attribute" : undefined;
}
