import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Files share what their worker has loaded and optimised, so no test may leave a global changed.
    isolate: false,
    unstubEnvs: true,
    maxWorkers: '100%',
    // Only a hang should reach these, however busy the machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Keeps the commands that tests run out of the user's own cache.
    env: { GAITBAKE_CACHE_DIR: resolve('node_modules/.cache/gaitbake') },
  },
});
