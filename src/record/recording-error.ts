/** A recording cannot be made or read. `cause`, if there is one, is the file system's error. */
export class RecordingError extends Error {}
