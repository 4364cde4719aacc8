import { z } from "zod";
import { resultPort } from "../common-ports.js";
import { isList } from "../fields.js";
import type { NodeManifest } from "../manifest.js";
import { convertValue, input, output } from "../ports.js";
import type { TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class Loop extends DecoratorNode {
  readonly #queue = this.slot.setup.input<readonly unknown[]>("queue");
  readonly #value = this.slot.setup.output("value");
  readonly #ifEmpty = this.slot.setup.input<TickResult>("if_empty");
  override readonly memory: { items: readonly unknown[] | null; next: number; childIsRunning: boolean } = {
    items: null,
    next: 0,
    childIsRunning: false,
  };

  protected override onTick(): TickResult {
    const { memory } = this;
    if (this.state === "IDLE") {
      memory.items = null;
      memory.next = 0;
      memory.childIsRunning = false;
    }
    if (!memory.childIsRunning) {
      memory.items ??= this.#queue.read();
      if (memory.next === memory.items.length) return this.#ifEmpty.read();
      this.#value.write(memory.items[memory.next++]);
    }
    this.slot.setState("RUNNING");
    const result = this.child.tick();
    memory.childIsRunning = result === "RUNNING";
    return result === "FAILURE" || result === "RUNNING" ? result : this.runNextTick();
  }
}

/** The items of `a;b;c`, where a last separator is allowed, or of a list from the host or a ROS message. */
function itemsOf(queue: unknown): readonly unknown[] {
  if (typeof queue === "string") return queue === "" ? [] : queue.replace(/;$/, "").split(";");
  return isList(queue) ? Array.from(queue) : [queue];
}

function loop(id: string, item: z.ZodType): NodeManifest {
  const value = output(item.describe("The current item"));
  const queue = z.unknown().transform((raw, context) =>
    itemsOf(raw).map((each) => {
      const converted = convertValue(value, each);
      if ("value" in converted) return converted.value;
      context.addIssue(converted.problem);
      return z.NEVER;
    }),
  );
  const description = "The items, as a list or as text with ; between them";
  return {
    id,
    kind: "decorator",
    description: `Runs its child once for each ${value.typeName} in a list, and fails when the child does.`,
    ports: {
      queue: input(queue.meta({ description, typeName: `${value.typeName}[]`, required: "load" })),
      if_empty: resultPort("SUCCESS", "What to return when no item is left"),
      value,
    },
    create: (setup) => new Loop(setup),
  };
}

export const loops = [
  loop("LoopInt", z.int()),
  loop("LoopDouble", z.number()),
  loop("LoopBool", z.boolean()),
  loop("LoopString", z.string()),
];
