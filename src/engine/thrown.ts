/** Words for anything that was thrown. It never throws itself, as `String` does on an object with no prototype. */
export function messageOf(thrown: unknown): string {
  try {
    const { message } = Object(thrown);
    if (typeof message === "string") return message;
    return typeof thrown === "object" && !(thrown instanceof Error) ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return "a value that cannot be shown";
  }
}

/** As `messageOf`, with the stack trace if there is one. */
export function traceOf(thrown: unknown): string {
  try {
    const { stack } = Object(thrown);
    return typeof stack === "string" ? stack : messageOf(thrown);
  } catch {
    return messageOf(thrown);
  }
}
