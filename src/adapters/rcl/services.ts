import type { Message } from "../../ros/message.js";
import { RecentMap } from "../../ros/recent-map.js";
import { writeCdr } from "./cdr-writer.js";
import { qos } from "./qos.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { type Struct, splitType } from "./struct.js";

export class ServiceClient<Response = Message> {
  readonly #node: RosNode;
  readonly #handle: Handle;
  readonly #request: Struct;
  readonly #pending = new RecentMap<number, (response: Response) => void>();

  constructor(node: RosNode, service: string, type: string) {
    const [pkg, , name] = splitType(type);
    this.#node = node;
    this.#handle = node.addon.createClient(node.handle, node.unresolve(service), name, pkg, qos("reliable"));
    this.#request = node.struct(`${type}_Request`);
    const response = node.struct<Response>(`${type}_Response`);
    node.wait("_clients", this.#handle, () => {
      const sequence = node.addon.rclTakeResponse(this.#handle, response.emptied());
      if (sequence !== undefined) this.#pending.take(sequence)?.(response.unpack());
      return sequence !== undefined;
    });
  }

  isUp(): boolean {
    return this.#node.addon.serviceServerIsAvailable(this.#node.handle, this.#handle);
  }

  call(request: Message, onResponse: (response: Response) => void): void {
    this.#pending.set(this.#node.addon.sendRequest(this.#handle, this.#request.pack(request)), onResponse);
  }
}

/** Answers one request, as `Replies.send`. If the response does not fit its type it throws, and can be called again. */
export type Respond = (response: Message, onLost?: (error: unknown) => void) => void;

type OnRequest = (request: Message, respond: Respond) => void;

export function serve(node: RosNode, service: string, type: string, onRequest: OnRequest): void {
  const [pkg, , name] = splitType(type);
  const handle = node.addon.createService(node.handle, node.unresolve(service), name, pkg, qos("reliable"));
  answer(node, handle, type, onRequest);
}

/** `~/get_type_description`, through which tools learn of a type that they lack. rcl has it from Jazzy on. */
export function serveTypeDescriptions(node: RosNode): void {
  const { addon } = node;
  const type = "type_description_interfaces/srv/GetTypeDescription";
  const handle = node.types.describe(`${type}_Request`) && addon.initTypeDescriptionService?.(node.handle);
  if (!handle) return;
  answer(node, handle, type, (request, respond) => {
    const response = node.struct(`${type}_Response`);
    addon.handleRequest(node.handle, node.struct(`${type}_Request`).pack(request), response.pack({}));
    respond(response.unpack());
  });
}

function answer(node: RosNode, handle: Handle, type: string, onRequest: OnRequest): void {
  const { addon } = node;
  const request = node.struct(`${type}_Request`);
  const response = node.struct(`${type}_Response`);
  node.wait("_services", handle, () => {
    const header = addon.rclTakeRequest(handle, node.handle, request.emptied());
    if (header === undefined) return false;
    onRequest(request.unpack(), (message, onLost) => {
      const cdr = writeCdr(response.schema, message);
      node.replies.send(() => addon.sendResponse(handle, response.load(cdr), header), onLost);
    });
    return true;
  });
}
