import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { promisify } from "node:util";

const fromRoot = (path) => join(import.meta.dirname, "../..", path);

/** Builds the page as `npm run build` does. Test files overlap, so each built file is moved into place whole. */
export async function buildPage() {
  await mkdir(fromRoot("dist"), { recursive: true });
  const built = await mkdtemp(fromRoot("dist/.page-"));
  const options = ["-p", fromRoot("src/monitor/page"), "--noCheck", "--noResolve", "--outDir", built];
  await promisify(execFile)(process.execPath, [fromRoot("node_modules/typescript/bin/tsc"), ...options]);
  await cp(fromRoot("src/monitor/page/static"), built, { recursive: true });
  for (const name of (await readdir(built, { recursive: true })).filter(extname)) {
    const target = fromRoot(`dist/browser/${name}`);
    await mkdir(dirname(target), { recursive: true });
    await rename(join(built, name), target);
  }
  await rm(built, { recursive: true });
}
