import { z } from "zod";
import { asData, isList } from "../fields.js";
import { looksLikeJson } from "../json-text.js";
import type { NodeManifest } from "../manifest.js";
import { input, output, splitText } from "../ports.js";
import type { TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";
import { isSameData } from "../values.js";

class ForEach extends DecoratorNode {
  /** The list that it is working through, and the place in it. A halt leaves both alone. */
  override readonly memory: { items: readonly unknown[]; index: number } = { items: [], index: 0 };
  readonly #items = this.slot.setup.input<readonly unknown[]>("items");
  readonly #item = this.slot.setup.output("item");
  readonly #index = this.slot.setup.output<number>("index");

  protected override onTick(): TickResult {
    const { memory, child } = this;
    const items = this.#items.read();
    if (!isSameData(items, memory.items)) {
      child.reset();
      memory.index = 0;
    }
    memory.items = items;
    this.slot.setState("RUNNING");
    for (let rounds = 1; memory.index < items.length; rounds++) {
      if (child.state !== "RUNNING") {
        this.#item.write(items[memory.index]);
        this.#index.write(memory.index);
      }
      const result = child.tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") return this.#end(result);
      child.reset();
      if (++memory.index < items.length && !this.mayGoRound(rounds)) return this.runNextTick();
    }
    return this.#end("SUCCESS");
  }

  #end(result: TickResult): TickResult {
    this.memory.items = [];
    this.memory.index = 0;
    return result;
  }
}

const list = z.unknown().transform((raw, context) => {
  const data = asData(raw);
  if (isList(data)) return Array.from(data);
  if (typeof data === "string" && looksLikeJson(data)) {
    context.addIssue('it starts as JSON does, and is not JSON, such as ["a", "b"]');
    return z.NEVER;
  }
  // A pose has semicolons of its own.
  if (typeof data === "string") return splitText(data, data.includes("|") ? "|" : ";").map((item) => item.trim());
  const lists = Object.entries(Object(data)).filter(([, field]) => isList(field));
  context.addIssue(`it is not a list${lists.length > 0 ? `, but its field ${lists[0]?.[0]} is` : ""}`);
  return z.NEVER;
});

export const forEach: NodeManifest = {
  id: "ForEach",
  kind: "decorator",
  description: "Runs its child once for each item of a list, and fails when the child does. A halt keeps its place.",
  yieldsItsId: true,
  ports: {
    items: input(
      list.meta({
        description: "A list, JSON, or text with ; or | between the items",
        typeName: "any[]",
        required: "load",
      }),
    ),
    item: output(z.unknown().describe("The current item")),
    index: output(z.int().describe("Its place in the list, from 0")),
  },
  create: (setup) => new ForEach(setup),
};
