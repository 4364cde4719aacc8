import { escapeXml } from "../render/escape-xml.js";

export interface JunitCase {
  readonly name: string;
  /** A `failure` was found out, and an `error` could not be. */
  readonly result: "passed" | "failure" | "error" | "skipped";
  readonly lines: readonly string[];
}

/** A report for CI, with one suite for each file. */
export function writeJunit(suites: ReadonlyMap<string, readonly JunitCase[]>): string {
  const counts = (cases: readonly JunitCase[]): string => {
    const count = (result: JunitCase["result"]): number => cases.filter((each) => each.result === result).length;
    return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="bt-bridge" ${counts([...suites.values()].flat())}>`,
    ...[...suites].flatMap(([file, cases]) => [
      `  <testsuite name="${escapeXml(file)}" ${counts(cases)}>`,
      ...cases.map(
        (each) =>
          `    <testcase classname="${escapeXml(file)}" name="${escapeXml(each.name)}">${detailsOf(each)}</testcase>`,
      ),
      "  </testsuite>",
    ]),
    "</testsuites>",
    "",
  ].join("\n");
}

function detailsOf({ result, lines }: JunitCase): string {
  const texts = lines.flatMap((line) => line.split("\n")).map(escapeXml);
  if (result === "passed") return texts.length === 0 ? "" : `<system-out>${texts.join("\n")}</system-out>`;
  return `<${result} message="${texts[0] ?? ""}">${texts.join("\n")}</${result}>`;
}
