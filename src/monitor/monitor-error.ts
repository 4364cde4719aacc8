/** A monitor could not start, for a reason that the user can mend. */
export class MonitorError extends Error {}

/** Port 0 is any free port. */
export interface Place {
  readonly port: number;
  readonly address: string;
}

/** `host:port`, as a URL spells it. */
export function authority({ address, port }: Place): string {
  return `${address.includes(":") ? `[${address}]` : address}:${port}`;
}

/** Explains why a socket could not be bound. */
export function cannotListen(server: string, place: Place, error: unknown): MonitorError {
  const { code = "", message } = error as NodeJS.ErrnoException;
  const reasons: Readonly<Record<string, string>> = {
    EADDRINUSE: "the port is in use. Choose another port, or stop the program that has it",
    EACCES: "this user may not open that port. Choose one from 1024 up",
  };
  const isAddress = ["EADDRNOTAVAIL", "ENOTFOUND", "EAI_AGAIN", "ENODEV", "EINVAL"].includes(code);
  const reason = isAddress ? "this machine has no such address. Check bind_address" : (reasons[code] ?? message);
  return new MonitorError(`${server} cannot listen on ${authority(place)}: ${reason}`, { cause: error });
}
