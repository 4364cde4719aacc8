import type { Entry } from "./blackboard.js";
import type { NodeSetup } from "./node-setup.js";
import { analyseScript } from "./script/analyse.js";

interface Input {
  readonly key: string;
  readonly entry: Entry;
  value: unknown;
}

/** The values that a node's script saw when it made the node fail. Only the first `capture` allocates. */
export class ScriptInputs {
  #seen: readonly Input[] | undefined;

  constructor(
    private readonly setup: NodeSetup,
    private readonly attribute: string,
  ) {}

  /** Notes the values now, since a post script may change them before anyone asks. */
  capture(): this {
    this.#seen ??= this.#findInputs();
    for (const input of this.#seen) input.value = input.entry.value;
    return this;
  }

  /** Undefined if the script read no key. */
  toRecord(): Record<string, unknown> | undefined {
    const known = this.#seen?.filter(({ value }) => value !== undefined) ?? [];
    return known.length > 0 ? Object.fromEntries(known.map(({ key, value }) => [key, value])) : undefined;
  }

  #findInputs(): Input[] {
    const { blackboard, context } = this.setup;
    const analysis = analyseScript(this.setup.attribute(this.attribute) ?? "");
    const keys = analysis.ok ? [...analysis.reads].filter((key) => !context.enums.has(key)) : [];
    return keys.map((key) => ({ key, entry: blackboard.entry(key), value: undefined }));
  }
}
