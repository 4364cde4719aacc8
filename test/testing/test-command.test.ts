import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { UserError } from "../../src/app/user-error.js";
import { test as testCommand } from "../../src/cli/commands/test.js";

const folder = mkdtempSync(join(tmpdir(), "bt-bridge-cases-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function run(cases: object[], json: boolean) {
  const xml = '<root BTCPP_format="4"><BehaviorTree ID="M"><AlwaysSuccess/></BehaviorTree></root>';
  const file = join(folder, "my cases.jsonl");
  writeFileSync(file, cases.map((fields) => JSON.stringify({ xml, steps: ["tick"], ...fields })).join("\n"));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    return { code: await testCommand([file], { json }), lines: log.mock.calls.map(([line]) => line) };
  } finally {
    log.mockRestore();
  }
}

describe("bt-bridge test", () => {
  it("prints one JSON line a case, and exits with 0 when none failed", async () => {
    expect(await run([{ name: "new" }], true)).toEqual({
      code: 0,
      lines: ['{"name":"new","ok":null,"actual":[{"status":"SUCCESS","events":[],"blackboard":{}}]}'],
    });
  });

  it("shows the difference, keeps escapes off the terminal, and exits with 1", async () => {
    const { code, lines } = await run([{ name: "a\u001b[2J", expect: [{ status: "FAILURE" }] }], false);
    expect(code).toBe(1);
    expect(lines).toEqual([
      'FAIL  a\ufffd[2J\n      step 1: status: expected "FAILURE", got "SUCCESS"',
      "\n0 passed, 1 failed",
    ]);
  });

  it("refuses a file with a malformed case as bad input", async () => {
    await expect(run([{ name: 1 }], false)).rejects.toThrow(UserError);
  });
});
