/** The full form of a name, by ROS's rules for `~` and namespaces. It applies no remapping, and checks nothing. */
export function expandName(nodeName: string, name: string): string {
  if (name.startsWith("/")) return name;
  if (/^~(\/|$)/.test(name)) return nodeName + name.slice(1);
  return `${nodeName.slice(0, nodeName.lastIndexOf("/"))}/${name}`;
}
