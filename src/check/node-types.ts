import { z } from "zod";
import { builtinManifests } from "../engine/builtins.js";
import type { NodeModel } from "../engine/manifest.js";
import { input, type Port } from "../engine/ports.js";
import type { TreeFormat } from "../engine/tree-spec.js";
import type { DeclaredModel } from "../xml/declared-models.js";

const UNTYPED_PORT = input(z.unknown().optional());

/** The node types that a document can use: those given to it, the built-in ones, and those it only declares. */
export class NodeTypes {
  readonly #given: ReadonlyMap<string, NodeModel>;
  readonly #declared = new Map<string, NodeModel>();

  constructor(models: readonly NodeModel[]) {
    this.#given = new Map(models.map((model) => [model.id, model]));
  }

  declare(models: readonly DeclaredModel[]): void {
    for (const { id, kind, ports } of models) {
      if (kind === "subtree") continue;
      const untyped = ports.map(({ name, direction, defaultText }) => [
        name,
        { ...UNTYPED_PORT, direction, defaultText },
      ]);
      this.#declared.set(id, { id, kind, description: "", ports: Object.fromEntries(untyped) });
    }
  }

  /** A type that has code behind it. */
  runnable(id: string, format: TreeFormat): NodeModel | undefined {
    return this.#given.get(id) ?? builtinManifests(format).get(id);
  }

  /** What a `TreeNodesModel` says of a type. Such models are often out of date. */
  declared(id: string): NodeModel | undefined {
    return this.#declared.get(id);
  }

  find(id: string, format: TreeFormat): NodeModel | undefined {
    return this.runnable(id, format) ?? this.#declared.get(id);
  }

  isBuiltIn(id: string, format: TreeFormat): boolean {
    return !this.#given.has(id) && builtinManifests(format).has(id);
  }

  *ids(format: TreeFormat): Generator<string> {
    yield* builtinManifests(format).keys();
    yield* this.#given.keys();
    yield* this.#declared.keys();
  }
}

/** The port of that name. Safe for names such as `constructor`. */
export function portOf(model: NodeModel | undefined, name: string): Port | undefined {
  return model !== undefined && Object.hasOwn(model.ports, name) ? model.ports[name] : undefined;
}
