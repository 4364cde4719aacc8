import type { Source } from "../frame.js";

const CHECK_MS = 1000;

/** Asks what is served. When something else is served on this port later, the page starts afresh on that. */
export async function openSource(): Promise<Source> {
  const response = await fetch("source");
  const headers = { "if-none-match": response.headers.get("etag") ?? "" };
  async function check(): Promise<void> {
    const later = await fetch("source", { headers }).catch(() => undefined);
    // Without the link's moment, which was one of the old recording.
    if (later?.ok) location.replace(location.pathname);
    else setTimeout(check, CHECK_MS);
  }
  setTimeout(check, CHECK_MS);
  return response.json();
}
