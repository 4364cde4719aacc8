import type { Message } from "../../ros/message.js";
import { RecentMap } from "../../ros/recent-map.js";
import { qos } from "./qos.js";
import type { Handle } from "./rclnodejs.js";
import { drain, type RosNode } from "./ros-node.js";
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
    node.wait("_clients", this.#handle, () =>
      drain(
        () => node.addon.rclTakeResponse(this.#handle, response.memory),
        (sequence) => this.#pending.take(sequence)?.(response.unpack()),
      ),
    );
  }

  isUp(): boolean {
    return this.#node.addon.serviceServerIsAvailable(this.#node.handle, this.#handle);
  }

  call(request: Message, onResponse: (response: Response) => void): void {
    this.#pending.set(this.#node.addon.sendRequest(this.#handle, this.#request.pack(request)), onResponse);
  }
}

/** Answers one request. If the response does not fit its type it throws, and can be called again. */
export type Respond = (response: Message) => void;

export function serve(
  node: RosNode,
  service: string,
  type: string,
  onRequest: (request: Message, respond: Respond) => void,
): void {
  const { addon } = node;
  const [pkg, , name] = splitType(type);
  const handle = addon.createService(node.handle, node.unresolve(service), name, pkg, qos("reliable"));
  const request = node.struct(`${type}_Request`);
  const response = node.struct(`${type}_Response`);
  node.wait("_services", handle, () =>
    drain(
      () => addon.rclTakeRequest(handle, node.handle, request.memory),
      (header) => onRequest(request.unpack(), (answer) => addon.sendResponse(handle, response.pack(answer), header)),
    ),
  );
}
