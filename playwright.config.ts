import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/window-manager.ts',
  // The tests share one desktop, with one pointer and one focused window.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  projects: [
    { name: 'window', testMatch: '*.spec.ts', testIgnore: 'slow/**' },
    { name: 'slow', testMatch: 'slow/*.spec.ts' },
  ],
})
