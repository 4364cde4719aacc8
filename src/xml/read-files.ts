import { messageOf } from "../engine/thrown.js";
import type { TreeFormat } from "../engine/tree-spec.js";
import { quoted } from "./diagnostic.js";
import { MAX_DEPTH } from "./limits.js";
import { attributeOf, parseXml, type XmlElement } from "./parse-xml.js";
import type { Report } from "./report.js";
import { folderOf, resolvePath, type TreeFiles } from "./tree-files.js";
import { type TreeSearch, treeIdsOf } from "./tree-search.js";

/** One parsed file of a document. */
export interface TreeFile {
  readonly root: XmlElement;
  readonly format: TreeFormat;
  /** Neither the file nor the caller said which format it is in. */
  readonly formatAssumed: boolean;
  /** It was read for a subtree that was searched for, and so has no say in which tree is the main one. */
  readonly isFound: boolean;
}

export interface ReadOptions {
  /** The name in diagnostics, and what includes are relative to. */
  readonly file?: string | undefined;
  /** 3 or 4 overrides what the files say. */
  readonly format?: 0 | TreeFormat | undefined;
  /** The version of a file that names none. By default, 3. */
  readonly assumedFormat?: TreeFormat | undefined;
  /** Without it, an `<include>` is an error. */
  readonly files?: TreeFiles | undefined;
  /** Finds the subtrees that neither the file nor its includes have. */
  readonly search?: TreeSearch | undefined;
}

/** Parses a file and all that it includes, each once. A file comes after its includes, so the given one is last. */
export function readFiles(text: string, options: ReadOptions, report: Report): TreeFile[] {
  const parsed: TreeFile[] = [];
  const done = new Set<string>();
  const chain: string[] = [];
  let isFound = false;

  function read(file: string, content: string, includerFormat: TreeFormat | undefined): void {
    const root = parseXml({ file, text: content.replace(/^\ufeff+/, "") }, report);
    if (root.name !== "root") refuseBareTree(root, report);
    const format = options.format || formatOf(root, includerFormat, options.assumedFormat ?? 3, report);
    const identity = resolvePath("", file);
    done.add(identity);
    chain.push(identity);
    for (const child of root.children) if (child.name === "include") include(child, format);
    chain.pop();
    parsed.push({
      root,
      format,
      isFound,
      formatAssumed: !options.format && attributeOf(root, "BTCPP_format") === undefined,
    });
  }

  function include(element: XmlElement, format: TreeFormat): void {
    const { files } = options;
    if (files === undefined) {
      const fix = "load the tree from its file, or paste the included trees into this one";
      report.stop(element, "bad-include", "<include> cannot be followed here, where there are no files", fix);
    }
    const path = includedPath(element, files, report);
    if (path === undefined) return;
    if (chain.includes(path)) {
      const circle = [...chain.slice(chain.indexOf(path)), path].join(" -> ");
      report.error(element, "circular-include", `the includes go round in a circle: ${circle}`, "remove this one");
      return;
    }
    if (done.has(path)) return;
    if (chain.length > MAX_DEPTH) {
      report.stop(element, "limit", `the chain of includes is longer than the limit of ${MAX_DEPTH} levels`);
    }
    let content: string;
    try {
      content = files.read(path);
    } catch (error) {
      const reason = messageOf(error);
      const fix = path.includes("\\")
        ? "separate folders with /"
        : "path is relative to the including file, or with ros_pkg to that package's share folder";
      report.error(
        element,
        "bad-include",
        `cannot include ${reason.includes(path) ? "the file" : path}: ${reason}`,
        fix,
      );
      return;
    }
    read(path, content, format);
  }

  /** The list grows as it is walked, since a file that was found can call further subtrees. */
  function readSubtrees(search: TreeSearch, files: TreeFiles): void {
    const isRead = (id: string): boolean => parsed.some(({ root }) => treeIdsOf(root).includes(id));
    for (const { root, format } of parsed) {
      for (const call of root.children.filter(({ name }) => name === "BehaviorTree").flatMap(subtreeCalls)) {
        const id = attributeOf(call, "ID")?.value;
        if (!id || isRead(id)) continue;
        const found = search(id);
        if ("problem" in found) report.warn(call, "bad-include", found.problem, "<include> the file that has it");
        else read(found.file, files.read(found.file), format);
      }
    }
  }

  read(options.file ?? "<tree>", text, undefined);
  if (options.search && options.files) {
    const givenIndex = parsed.length - 1;
    isFound = true;
    readSubtrees(options.search, options.files);
    parsed.push(...parsed.splice(givenIndex, 1));
  }
  return parsed;
}

function subtreeCalls(element: XmlElement): XmlElement[] {
  return element.name === "SubTree" ? [element] : element.children.flatMap(subtreeCalls);
}

function includedPath(element: XmlElement, files: TreeFiles, report: Report): string | undefined {
  const path = attributeOf(element, "path")?.value;
  if (!path) {
    report.error(element, "bad-include", "<include> names no file", 'write <include path="other.xml"/>');
    return undefined;
  }
  const rosPackage = attributeOf(element, "ros_pkg")?.value;
  if (rosPackage === undefined || path.startsWith("/")) return resolvePath(folderOf(element.source.file), path);
  const share = files.packageShare(rosPackage);
  if (share !== undefined) return resolvePath(share, path);
  const fix = "build or install it, and source its workspace's setup.bash";
  report.error(element, "bad-include", `the ROS package ${quoted(rosPackage)} was not found`, fix);
  return undefined;
}

function formatOf(
  root: XmlElement,
  includerFormat: TreeFormat | undefined,
  assumed: TreeFormat,
  report: Report,
): TreeFormat {
  const declared = attributeOf(root, "BTCPP_format");
  if (declared === undefined) {
    // One BehaviorTree.CPP reads a file and its includes, so an unmarked include is in the dialect of its includer.
    const format = includerFormat ?? assumed;
    if (root.children.some(({ name }) => name === "BehaviorTree")) {
      const guess = assumed === 4 ? ", which fits it better than version 3" : "";
      const why = includerFormat === undefined ? guess : ", like the file that includes it";
      const fix = 'add BTCPP_format="4" to <root>, or BTCPP_format="3" if it was written for version 3';
      report.warn(root, "missing-format", `there is no BTCPP_format, so this is read as version ${format}${why}`, fix);
    }
    return format;
  }
  const major = Number.parseInt(declared.value, 10);
  if (major === 3 || major === 4) return major;
  const place = { source: root.source, offset: declared.valueOffset };
  report.error(place, "bad-format", `BTCPP_format ${quoted(declared.value)} is not known`, 'write "4" or "3"');
  return 4;
}

function refuseBareTree(top: XmlElement, report: Report): never {
  const message = `the top element must be <root>, not <${top.name}>`;
  if (top.name.toLowerCase() === "root") report.stop(top, "missing-root", message, "write it in lower case");
  const bare = `<${top.name}> ... </${top.name}>`;
  const body = top.name === "BehaviorTree" ? [bare] : ['<BehaviorTree ID="Main">', `  ${bare}`, "</BehaviorTree>"];
  const wrapper = ['<root BTCPP_format="4">', ...body.map((line) => `  ${line}`), "</root>"];
  report.stop(top, "missing-root", message, ["wrap it like this:", ...wrapper].join("\n"));
}
