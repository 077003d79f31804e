import fs from 'node:fs'
import path from 'node:path'
import type { Plugin } from 'vite'
import { defineConfig } from 'vitest/config'

const WORKER_SUFFIX = '?modulePath'
const UNIT_TESTS = '{shared,electron,renderer,workflows,scripts}/**/*.test.ts'
const COMPONENT_TESTS = 'renderer/**/*.component.test.ts'

/** The build bundles each worker. In tests Node runs its TypeScript source as it is. */
export const workerPaths: Plugin = {
  name: 'worker-paths',
  enforce: 'pre',
  load: (id) =>
    id.endsWith(WORKER_SUFFIX) ? `export default ${JSON.stringify(id.slice(0, -WORKER_SUFFIX.length))}` : null,
}

const expect = { requireAssertions: true, poll: { timeout: 20_000, interval: 10 } }

/** `shared` keeps nothing but caches. Node loads it once for each process, so it stays compiled from file to file. */
const SHARED_SOURCE = new RegExp(
  `^${RegExp.escape(`${import.meta.dirname.replaceAll(path.sep, '/')}/shared/`)}(?!.*\\.test\\.ts$)`,
)
const server = { deps: { external: [SHARED_SOURCE] } }

/** A mocked module stays mocked for as long as its process lives. */
const mockingTests = fs
  .globSync(UNIT_TESTS, { cwd: import.meta.dirname })
  .filter((file) => /\bvi\.(mock|doMock)\(/.test(fs.readFileSync(path.join(import.meta.dirname, file), 'utf8')))
  .map((file) => file.replaceAll(path.sep, '/'))

const inHarness = (file: string): string => path.join(import.meta.dirname, 'renderer/testing', file)

export default defineConfig({
  test: {
    // Much of a test is waiting for a process or a server, so no core needs to be kept free.
    maxWorkers: '100%',
    projects: [
      {
        plugins: [workerPaths],
        test: {
          name: 'unit',
          include: [UNIT_TESTS],
          exclude: [COMPONENT_TESTS, ...mockingTests],
          // Loading the packages again for each file would take as long as the tests do.
          isolate: false,
          server,
          setupFiles: 'electron/testing/fresh-start.ts',
          testTimeout: 60_000,
          expect,
        },
      },
      {
        plugins: [workerPaths],
        test: { name: 'mocking', include: mockingTests, exclude: [COMPONENT_TESTS], testTimeout: 60_000, expect },
      },
      {
        plugins: [workerPaths],
        test: {
          name: 'component',
          include: [COMPONENT_TESTS],
          globalSetup: inHarness('bundle.ts'),
          alias: { electron: inHarness('electron.ts'), '@napi-rs/keyring': inHarness('keyring.ts') },
          // Each test has a page, a service and a home of its own, so the files can share what they import.
          isolate: false,
          server,
          restoreMocks: true,
          unstubEnvs: true,
          testTimeout: 120_000,
          expect,
        },
      },
    ],
  },
})
