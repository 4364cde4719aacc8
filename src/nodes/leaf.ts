import type { z } from "zod";
import type { FailureReason } from "../goals/failure-reason.js";

/** Ports by name. A schema gives the port's type, default and description. */
export type Shape = Readonly<Record<string, z.ZodType>>;
export type Values<Ports extends Shape> = { readonly [Name in keyof Ports]: z.output<Ports[Name]> };

/** No ports, or no memory. */
export type None = Record<never, never>;

/** How a leaf ends: in success, or with the reason for its failure. */
export type Ending = "SUCCESS" | FailureReason;

/** Work over many ticks: each `yield` is one tick of RUNNING. */
export type Steps<Result = Ending> = Generator<void, Result, void>;
