/** A tree could not be loaded. The message is complete, and nothing that runs has been disturbed. */
export class LoadError extends Error {}
