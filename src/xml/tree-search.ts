import { messageOf } from "../engine/thrown.js";
import { attributeOf, parseXml, type XmlElement } from "./parse-xml.js";
import { Report } from "./report.js";
import { resolvePath, type TreeFiles } from "./tree-files.js";

/** Gives the one file that has the tree of an ID, or else a sentence that says why there is none. */
export type TreeSearch = (id: string) => { readonly file: string } | { readonly problem: string };

export function treeIdsOf(root: XmlElement): string[] {
  return root.children.flatMap((child) => (child.name === "BehaviorTree" && attributeOf(child, "ID")?.value) || []);
}

/** Finds trees by their IDs in the XML files of some folders, which are read when the first is looked for. */
export function treeSearch(folders: readonly string[], files: TreeFiles): TreeSearch {
  const unread: string[] = [];
  let index: ReadonlyMap<string, readonly string[]> | undefined;

  function orNone(work: () => string[]): string[] {
    try {
      return work();
    } catch (error) {
      unread.push(messageOf(error));
      return [];
    }
  }

  function idsIn(file: string): string[] {
    const report = new Report({ warnings: false });
    const root = report.attempt(() => parseXml({ file, text: files.read(file) }, report));
    if (root === undefined) throw new Error(`${file} is not valid XML`);
    return treeIdsOf(root);
  }

  function readFolders(): Map<string, string[]> {
    const paths = folders.flatMap((folder) =>
      orNone(() => (files.list?.(folder) ?? []).map((name) => resolvePath(folder, name))),
    );
    return new Map(paths.filter((path) => path.endsWith(".xml")).map((file) => [file, orNone(() => idsIn(file))]));
  }

  return (id) => {
    index ??= readFolders();
    const [file, other] = [...index].filter(([, ids]) => ids.includes(id)).map(([path]) => path);
    if (other !== undefined) return { problem: `Both ${file} and ${other} have a tree "${id}". Rename one.` };
    if (file !== undefined) return { file };
    const caveat = unread.length > 0 ? ` Not searched: ${unread.join("; ")}.` : "";
    return { problem: `No tree in bt_search_directories (${folders.join(", ")}) has the ID "${id}".${caveat}` };
  };
}
