import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { build, type Plugin } from 'vite'
import type { TestProject } from 'vitest/node'

const TAKES_STACK = '1e4 > ReactSharedInternals.recentlyCreatedOwnerStacks++'

const standIns: Plugin = {
  name: 'stand-ins',
  enforce: 'pre',
  resolveId: (id) => (id.endsWith('/CodeEditor.tsx') ? path.join(import.meta.dirname, 'PlainEditor.tsx') : null),
  load: (id) => (id.endsWith('.css') || id.endsWith('/monaco.ts') ? '' : null),
  // React's development build takes a stack trace for each element, which is a sixth of a test's work.
  transform: { filter: { code: TAKES_STACK }, handler: (code) => code.replaceAll(TAKES_STACK, 'false') },
}

/**
 * Makes the window one script, once for the whole run. Each test runs it in a new page, which shares no state with
 * the last, and costs far less than importing the window's modules again.
 */
export default async function bundleWindow(project: TestProject): Promise<() => void> {
  const outDir = fs.mkdtempSync(path.join(os.tmpdir(), 'stepwell-window-'))
  const root = path.dirname(import.meta.dirname)
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [standIns],
    resolve: { conditions: ['module', 'browser', 'production'] },
    define: {
      // Only React's development build warns.
      'process.env.NODE_ENV': '"development"',
      'import.meta.url': 'location.href',
    },
    worker: { rolldownOptions: { output: { codeSplitting: false } } },
    build: {
      outDir,
      minify: false,
      modulePreload: false,
      reportCompressedSize: false,
      rolldownOptions: {
        input: path.join(root, 'main.tsx'),
        output: { format: 'iife', strict: true, entryFileNames: 'window.js' },
      },
    },
  })
  project.provide('windowFolder', outDir)
  return () => fs.rmSync(outDir, { recursive: true })
}
