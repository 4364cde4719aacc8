import { z } from "zod";

export const rosName = z
  .string("write the name of the action, service or topic")
  .regex(
    /^(~?\/)?[A-Za-z_]\w*(\/[A-Za-z_]\w*)*$/,
    "write a ROS name: letters, digits and underscores, joined by single slashes",
  );

const PLACEHOLDER = /\{([A-Za-z]\w*)\}/;

/** A leaf's `name`: a ROS name, in which one `{port}` may stand for the whole or for a part. */
export const nameTemplate = z.preprocess(
  // Without quotes, YAML reads {port} as a map.
  (given) => {
    const [only, ...others] = typeof given === "object" && given !== null ? Object.entries(given) : [];
    return only?.[1] === null && others.length === 0 ? `{${only[0]}}` : given;
  },
  z.string("write the name of the action, service or topic").superRefine((name, context) => {
    const problem = rosName.safeParse(name.replace(PLACEHOLDER, "port")).error?.issues[0]?.message;
    if (problem) context.addIssue(name.includes("{") ? `${problem}, with at most one {port}` : problem);
  }),
);

/** The port that a name has in braces. */
export function portIn(name: string | undefined): string | undefined {
  return PLACEHOLDER.exec(name ?? "")?.[1];
}

/** The schema of that port, which gives the whole name. */
export function namePortSchema(name: string): z.ZodType {
  const description = name.replace(PLACEHOLDER, "") === "" ? "The ROS name" : `Its part of the ROS name ${name}`;
  return z
    .string()
    .min(1)
    .transform((part) => name.replace(PLACEHOLDER, () => part))
    .describe(description);
}
