import { defineConfig } from 'vitest/config'

const WORKER_SUFFIX = '?modulePath'

export default defineConfig({
  plugins: [
    {
      // The build bundles each worker. In tests Node runs its TypeScript source as it is.
      name: 'worker-paths',
      enforce: 'pre',
      load: (id) =>
        id.endsWith(WORKER_SUFFIX) ? `export default ${JSON.stringify(id.slice(0, -WORKER_SUFFIX.length))}` : null,
    },
  ],
  test: {
    include: ['{shared,electron,renderer,workflows,scripts}/**/*.test.ts'],
    // Much of a test is waiting for a process or a server, so no core needs to be kept free.
    maxWorkers: '100%',
    testTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 10 } },
  },
})
