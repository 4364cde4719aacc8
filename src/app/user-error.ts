/** A mistake in a command line or an input. It is printed without a stack trace, and the exit code is 2. */
export class UserError extends Error {}
