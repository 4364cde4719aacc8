/**
 * A client of Fast DDS's Discovery Server learns only of the topics that it uses, and so would miss a goal that an
 * earlier process left on any other action. Unless the user has chosen, this asks for the whole graph, which must be
 * done before rcl starts. It returns a warning if the user has chosen otherwise.
 */
export function askForWholeGraph(env: NodeJS.ProcessEnv): string[] {
  if (!env.ROS_DISCOVERY_SERVER) return [];
  env.ROS_SUPER_CLIENT ||= "TRUE";
  if (/^(true|1)$/i.test(env.ROS_SUPER_CLIENT)) return [];
  return [
    `ROS_SUPER_CLIENT is ${env.ROS_SUPER_CLIENT}, so the Discovery Server shows this node only the actions that its tree uses. ` +
      "A goal that an earlier process left on another action will not be found. Unset ROS_SUPER_CLIENT, or set it to TRUE.",
  ];
}
