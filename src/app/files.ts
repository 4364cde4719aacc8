import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { getSystemErrorMap } from "node:util";
import { MAX_FILE_BYTES } from "../xml/limits.js";
import { UserError } from "./user-error.js";

/** Reads a UTF-8 file that a user named, or throws a `UserError` that says what is wrong with it. */
export function readText(file: string): string {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw new Error("it is over the limit of 16 MiB");
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${describeFileError(error)}`);
  }
}

/** Writes a file that a user named, or throws a `UserError` that says why it cannot. */
export function writeText(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${describeFileError(error)}`);
  }
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    throw new UserError(`cannot read ${folder}: ${describeFileError(error)}`);
  }
}

export function describeFileError(error: unknown): string {
  const { code, errno, message } = error as NodeJS.ErrnoException;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "it is not UTF-8 text. Save it as UTF-8";
  if (code === "EISDIR") return "it is a folder. Name a file";
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** The path of a file in the package's `config` folder. */
export function shippedFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../config/${relativePath}`, import.meta.url));
}

/** The disk and the ament index, as the tree loader sees them. */
export const treeFiles = {
  read: readText,
  list: listFolder,
  packageShare: (name: string): string | undefined =>
    (process.env.AMENT_PREFIX_PATH ?? "")
      .split(delimiter)
      .filter((prefix) => prefix !== "")
      .map((prefix) => join(prefix, "share", name))
      .find((share) => existsSync(share)),
};

/** The file that a user named, or else the shipped tree of that name, such as `navigate.xml`. */
export function findTree(name: string): string {
  const shipped = shippedFile(`trees/${basename(name)}`);
  return !existsSync(name) && name === basename(name) && name.endsWith(".xml") && existsSync(shipped) ? shipped : name;
}
