import { defineConfig } from "vitest/config";

// These files need the copies that run.sh installs, so they are named to stay out of `npm test`.
export default defineConfig({
  test: { include: ["test/install/*.spec.ts"], fileParallelism: false, testTimeout: 90_000, maxConcurrency: 3 },
});
