import { z } from "zod";
import { showValue } from "../../engine/values.js";
import { names } from "../../runtime/parameters.js";
import type { Core } from "../../runtime/part.js";
import { writableParameters } from "../../runtime/parts/parameter-services.js";
import { defaultErrorCodeKeys } from "../releases.js";
import { ERROR_CODE_SUFFIX, loopDuration, type NavigatorSettings } from "./settings.js";

const treeName = z.string("expected a tree's file or its ID").min(1, "expected a tree's file or its ID");

const settable = z.object({
  default_nav_to_pose_bt_xml: treeName,
  default_nav_through_poses_bt_xml: treeName,
  always_reload_bt_xml: z.boolean(),
  bt_loop_duration: loopDuration,
  error_code_names: names,
  error_code_name_prefixes: names,
});

type Settable = z.output<typeof settable>;
type Values = Omit<Settable, "error_code_name_prefixes">;

/** The navigator's settings. As in Nav2, `ros2 param set` can change some, and the next `configure` puts them in force. */
export class Configuration {
  #inForce: NavigatorSettings & Values;
  readonly #core: Core;
  readonly #next: Values;

  constructor(core: Core, settings: NavigatorSettings) {
    this.#core = core;
    this.#next = {
      default_nav_to_pose_bt_xml: core.parameters.tree,
      default_nav_through_poses_bt_xml: settings.default_nav_through_poses_bt_xml,
      always_reload_bt_xml: settings.always_reload_bt_xml,
      bt_loop_duration: core.pacer.tickPeriodMs,
      error_code_names: settings.error_code_names ?? defaultErrorCodeKeys(core.link),
    };
    this.#inForce = { ...settings, ...this.#next };
    // Only what has been set, so that a replay's `--tree` still counts.
    const atStart: Record<string, unknown> = { ...this.#inForce };
    const changed = (values: Values): Partial<Values> =>
      Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== atStart[name]));
    core.link.checkpoint(
      "navigator settings",
      () => ({ inForce: changed(this.#inForce), next: changed(this.#next) }),
      ({ inForce, next }) => {
        Object.assign(this.#inForce, inForce);
        Object.assign(this.#next, next);
        core.pacer.tickPeriodMs = this.#inForce.bt_loop_duration;
      },
    );
    core.link.shared(writableParameters).push(
      {
        names: () => Object.keys(settable.shape),
        owns: (name) => Object.hasOwn(settable.shape, name),
        get: (name) => this.#get(name as keyof Settable),
        prepare: (name, value) => this.#prepare(name as keyof Settable, value),
      },
      {
        names: () => [],
        owns: (name) => name === "tick_rate_hz",
        get: () => 1000 / core.pacer.tickPeriodMs,
        prepare: () => 'Set "bt_loop_duration", in milliseconds.',
      },
    );
  }

  get inForce(): NavigatorSettings & Values {
    return this.#inForce;
  }

  configure(): void {
    this.#inForce = { ...this.#inForce, ...this.#next };
    this.#core.pacer.tickPeriodMs = this.#next.bt_loop_duration;
  }

  #get(name: keyof Settable): unknown {
    if (name !== "error_code_name_prefixes") return this.#next[name];
    return this.#next.error_code_names
      .filter((key) => key.endsWith(ERROR_CODE_SUFFIX))
      .map((key) => key.slice(0, -ERROR_CODE_SUFFIX.length));
  }

  #prepare(name: keyof Settable, value: unknown): string | (() => void) {
    const { data, error } = settable.shape[name].safeParse(value);
    if (error) return `"${name}" cannot be ${showValue(value)}: ${error.issues[0]?.message}.`;
    const change =
      name === "error_code_name_prefixes"
        ? { error_code_names: (data as string[]).map((prefix) => prefix + ERROR_CODE_SUFFIX) }
        : { [name]: data };
    return () => {
      Object.assign(this.#next, change);
      this.#core.log("info", `The new "${name}" takes effect when the navigator is next configured.`);
    };
  }
}
