import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // Tests start real servers and processes, which a busy machine slows many times over.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
