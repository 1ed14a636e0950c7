import { defineConfig } from 'vitest/config';

// Tests start real servers and processes, which a busy machine slows many times over.
const patience = { testTimeout: 240_000, hookTimeout: 240_000, expect: { poll: { timeout: 60_000 } } };

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // The default leaves one core free, which on a small machine is half of it.
    maxWorkers: '100%',
    projects: [
      { test: { name: 'core', include: ['test/**/*.test.ts'], exclude: ['test/external/**'], ...patience } },
      { test: { name: 'external', include: ['test/external/**/*.test.ts'], ...patience } },
    ],
  },
});
