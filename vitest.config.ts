import { defineConfig } from 'vitest/config';

const shared = { globalSetup: 'test/support/global-setup.ts', testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'server',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{browser,clients,conformance,faults}/**'],
        },
      },
      { test: { ...shared, name: 'browser', include: ['test/browser/*.test.ts'] } },
      { test: { ...shared, name: 'clients', include: ['test/clients/*.test.ts'], testTimeout: 120_000 } },
      { test: { ...shared, name: 'conformance', include: ['test/conformance/*.test.ts'] } },
      { test: { ...shared, name: 'faults', include: ['test/faults/*.test.ts'], testTimeout: 300_000 } },
    ],
  },
});
