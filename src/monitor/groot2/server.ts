import { createRequire } from "node:module";
import type { Observer } from "../../runtime/events.js";
import { authority, cannotListen, MonitorError, type Place } from "../monitor-error.js";
import { Publisher } from "./publisher.js";

const MAX_REQUEST_BYTES = 1024 * 1024;

/** What is used of zeromq. It is optional, so the build cannot count on its own types. */
interface Socket extends AsyncIterable<Buffer[]> {
  readonly lastEndpoint: string;
  readonly closed: boolean;
  bind(endpoint: string): Promise<void>;
  send(parts: (Uint8Array | string)[]): Promise<void>;
  close(): void;
}

type ZeroMq = Record<"Reply" | "Publisher", new (options: object) => Socket>;

export interface Groot2 {
  readonly observer: Observer;
  readonly port: number;
  close(): Promise<void>;
}

/** Serves Groot2's monitoring protocol on a port and the one above it. Throws a `MonitorError`. */
export async function startGroot2({ port, address }: Place): Promise<Groot2> {
  const zeromq = loadZeroMq();
  // With no linger, a reply that a client has not taken cannot hold up an exit.
  const options = { linger: 0, maxMessageSize: MAX_REQUEST_BYTES, ipv6: address.includes(":") };
  const requests = new zeromq.Reply(options);
  // Groot2 subscribes here for breakpoints, of which there are none.
  const notices = new zeromq.Publisher(options);
  const closeSockets = (): void => {
    requests.close();
    notices.close();
  };

  async function bind(socket: Socket, server: string, port: number): Promise<void> {
    try {
      await socket.bind(`tcp://${authority({ address: address === "localhost" ? "127.0.0.1" : address, port })}`);
    } catch (error) {
      closeSockets();
      throw cannotListen(server, { address, port }, error);
    }
  }

  if (port === 0xffff) throw new MonitorError("groot2_port must be below 65535, as Groot2 uses the next port too");
  await bind(requests, "the Groot2 server", port);
  await bind(notices, "the Groot2 server, which needs the port above groot2_port too,", port && port + 1);

  const publisher = new Publisher();
  async function serve(): Promise<void> {
    for await (const request of requests) await requests.send(publisher.reply(request));
  }
  const served = serve().catch((error: unknown) => {
    if (!requests.closed) process.emitWarning(`The Groot2 server has stopped: ${error}`);
  });
  return {
    observer: publisher.observer,
    port: Number(requests.lastEndpoint.split(":").at(-1)),
    async close() {
      closeSockets();
      await served;
    },
  };
}

function loadZeroMq(): ZeroMq {
  try {
    return createRequire(import.meta.url)("zeromq");
  } catch (error) {
    const [cause] = (error as Error).message.split("\n");
    throw new MonitorError(
      `groot2_port needs the optional package zeromq, which did not load (${cause}). ` +
        'Install it with "npm install --include=optional", or use monitor_port',
    );
  }
}
