/** How `<include>` reaches other files. */
export interface TreeFiles {
  /** The text of a file. Throws an Error with a plain message if it cannot be read. */
  read(path: string): string;
  /** The share folder of a ROS package, or undefined if it is not installed. */
  packageShare(name: string): string | undefined;
  /** The names in a folder, sorted. Throws as `read` does. Without it, no tree is found by its ID. */
  list?(folder: string): string[];
}

/** `path` as seen from `folder`, without `.` and `..` steps, so that one file has one name. */
export function resolvePath(folder: string, path: string): string {
  const whole = path.startsWith("/") || folder === "" ? path : `${folder}/${path}`;
  const steps: string[] = [];
  for (const step of whole.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "." && step !== "") steps.push(step);
  }
  return (whole.startsWith("/") ? "/" : "") + steps.join("/");
}

/** The folder that a file is in, with its final slash; empty for a bare file name. */
export function folderOf(file: string): string {
  return file.slice(0, file.lastIndexOf("/") + 1);
}
