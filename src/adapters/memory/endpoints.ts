import { conform, SendError } from "../../ros/conform.js";
import type { Message, MessageSchema } from "../../ros/message.js";
import { type Endpoint, EndpointError } from "../../ros/transport.js";

export type Describe = (type: string) => MessageSchema | undefined;

type EndpointOf<Kind> = Endpoint & { readonly kind: Kind };

/** The part that stands for a whole type, when asking whether it is known. */
const FIRST_PART = {
  actionClient: "_Goal",
  actionServer: "_Goal",
  serviceClient: "_Request",
  serviceServer: "_Request",
  publisher: "",
  subscription: "",
} as const;

/** What one node has opened, and the check of each message against its endpoint's type. */
export class Endpoints {
  readonly #open = new Map<string, Endpoint>();
  readonly #describe: Describe | undefined;

  /** Without `describe`, every type exists and every message passes as it is. */
  constructor(describe: Describe | undefined) {
    this.#describe = describe;
  }

  requireType({ kind, name, type }: Endpoint): void {
    if (!this.#describe || this.#describe(type + FIRST_PART[kind])) return;
    throw new EndpointError(`${name} has the type ${type}, which this graph has no schema for; check its spelling`);
  }

  /** False if it was open already. */
  add(endpoint: Endpoint): boolean {
    const key = `${endpoint.kind} ${endpoint.name}`;
    const isNew = !this.#open.has(key);
    if (isNew || (endpoint.kind === "subscription" && endpoint.delivery !== "latest")) this.#open.set(key, endpoint);
    return isNew;
  }

  get<Kind extends Endpoint["kind"]>(kind: Kind, name: string): EndpointOf<Kind> {
    const endpoint = this.#open.get(`${kind} ${name}`);
    if (!endpoint) throw new SendError(`no ${kind} is open on ${name}`);
    return endpoint as EndpointOf<Kind>;
  }

  /** `part` is a suffix of the type's name, such as `_Goal`. */
  conform(kind: Endpoint["kind"], name: string, part: string, message: Message): Message {
    const { type } = this.get(kind, name);
    const schema = this.#describe?.(type + part);
    return schema ? conform(schema, message) : message;
  }
}
