import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIP } from "node:net";
import { hostname } from "node:os";
import type { Source } from "./frame.js";
import { authority, cannotListen, type Place } from "./monitor-error.js";
import { readPageFiles } from "./page-files.js";

const MAX_CONNECTIONS = 128;

export interface WebServer {
  readonly url: string;
  /** Drops every connection, so that no viewer can hold up an exit. */
  close(): Promise<void>;
}

export type Route = (response: ServerResponse, query: URLSearchParams) => void | Promise<void>;

export function sendJson(response: ServerResponse, body: unknown): void {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
}

export function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${reason}\n`);
}

/** Serves the page, `/source` and the given routes, to GET alone. Throws a `MonitorError`. */
export async function servePage(place: Place, source: Source, routes: ReadonlyMap<string, Route>): Promise<WebServer> {
  const { files, policy } = await readPageFiles();
  const machine = hostname().toLowerCase();
  const names = new Set(["localhost", machine, `${machine}.local`, place.address.toLowerCase()]);
  const sourceTag = `"${createHash("sha256").update(JSON.stringify(source)).digest("base64url")}"`;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader("content-security-policy", policy);
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("cache-control", "no-store");
    if (!isOurHost(request.headers.host, names)) {
      return refuse(response, 403, "Open the monitor by its IP address, as localhost, or by its machine's host name.");
    }
    if (request.method !== "GET") return refuse(response.setHeader("allow", "GET"), 405, "The monitor is read-only.");
    const [path = "", query] = (request.url ?? "").split("?");
    const route = routes.get(path);
    if (route) return route(response, new URLSearchParams(query));
    if (path === "/source") {
      if (request.headers["if-none-match"] === sourceTag) return void response.writeHead(304).end();
      return sendJson(response.setHeader("etag", sourceTag), source);
    }
    const file = files.get(path);
    if (file === undefined) return refuse(response, 404, "There is no such page.");
    response.writeHead(200, { "content-type": file.type }).end(file.body);
  }

  // An error that escaped from here would stop the robot.
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  server.maxConnections = MAX_CONNECTIONS;
  try {
    await once(server.listen(place.port, place.address), "listening");
  } catch (error) {
    throw cannotListen("the monitor", place, error);
  }
  // A connection that cannot be accepted, as when the process is out of files, is lost; its page tries again.
  server.on("error", () => {});

  const { address, port } = server.address() as AddressInfo;
  const isEverywhere = address === "0.0.0.0" || address === "::";
  return {
    url: `http://${authority({ address: isEverywhere ? machine : address, port })}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/**
 * Another site can point a name of its own at this machine, and so read it through a visitor's browser. That takes a
 * name, so any address is safe. The port is not compared, because a tunnel or a container changes it.
 */
function isOurHost(header: string | undefined, names: ReadonlySet<string>): boolean {
  const host = (header ?? "").toLowerCase().replace(/:\d*$/, "");
  return names.has(host) || isIP(host.replace(/^\[(.*)\]$/, "$1")) !== 0;
}
