/** An error's text, without the places in rcl's own source that it appends. */
export function rclReason(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/,? at \S+\.(c|cpp):\d+/g, "");
}
