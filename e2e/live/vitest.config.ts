import path from 'node:path'
import { defineConfig } from 'vitest/config'
import { workerPaths } from '../../vitest.config.ts'

const root = path.resolve(import.meta.dirname, '../..')

export default defineConfig({
  root,
  plugins: [workerPaths],
  test: {
    include: ['e2e/live/*.live.ts'],
    alias: { '@napi-rs/keyring': path.join(root, 'renderer/testing/keyring.ts') },
    testTimeout: 10 * 60_000,
    reporters: 'verbose',
  },
})
