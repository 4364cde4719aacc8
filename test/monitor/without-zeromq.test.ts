import { expect, it, vi } from "vitest";
import { startGroot2 } from "../../src/monitor/groot2/server.js";

// Resolving from the top of the file system finds no packages, as after an install without the optional ones.
vi.mock("node:module", async (original) => {
  const { createRequire } = await original();
  return { createRequire: () => createRequire("/nowhere.js") };
});

it("says how to get zeromq when it is absent", async () => {
  await expect(startGroot2({ port: 0, address: "127.0.0.1" })).rejects.toThrow(
    /^groot2_port needs the optional package zeromq.*npm install --include=optional.*$/,
  );
});
