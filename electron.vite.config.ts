import fs from 'node:fs'
import path from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { BUILT_DATA, PACKAGE_DATA } from './electron/connectors/documents/package-data.ts'
import { clusterWorkflows } from './scripts/cluster-workflows.js'

// CommonJS: a sandboxed preload must be, and the commands start faster with it.
// Strict, as the modules that it is made from are. Otherwise a text that is a function's `this` becomes an object.
const commonJs = {
  format: 'cjs',
  strict: true,
  entryFileNames: '[name].cjs',
  chunkFileNames: '[name]-[hash].cjs',
} as const

// The app's entry has to do its work before Electron is ready, so it cannot switch this on and then `import()` the rest.
const COMPILE_CACHE = "require('node:module').enableCompileCache();"

function copyPackageData(): void {
  for (const file of Object.values(PACKAGE_DATA))
    fs.cpSync(path.join('node_modules', file), path.join(BUILT_DATA, file), { recursive: true })
}

// Monaco's TypeScript would bring in every feature of the editor, and too late for them to start. `monaco.ts` picks ours.
const withoutAllFeatures = {
  name: 'without-all-features',
  transform: {
    filter: { id: /monaco-editor\/esm\/vs\/internal\/common\/workers\.js$/ },
    handler: (source: string) => source.replace(/^import '.*$/gm, ''),
  },
}

export default defineConfig({
  main: {
    plugins: [
      { name: 'package-data', writeBundle: copyPackageData },
      {
        name: 'cluster-workflows',
        writeBundle: async () => fs.writeFileSync('out/main/cluster-workflows.js', await clusterWorkflows()),
      },
    ],
    build: {
      rolldownOptions: {
        input: { main: 'electron/main.ts', cli: 'electron/cli.ts' },
        output: {
          ...commonJs,
          intro: ({ name, isEntry }) => (isEntry && name === 'main' ? COMPILE_CACHE : ''),
          // One character beyond ASCII doubles the memory of a file's source. Names and lines stay, for stack traces.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
          comments: { legal: true, annotation: false, jsdoc: false },
        },
        // The PDF reader looks for optional files with import.meta, and does without.
        checks: { emptyImportMeta: false },
      },
    },
  },
  preload: {
    build: { rolldownOptions: { input: { preload: 'electron/preload.ts' }, output: commonJs } },
  },
  renderer: {
    root: 'renderer',
    plugins: [react(), withoutAllFeatures],
    worker: { format: 'es' },
    build: {
      minify: true,
      // The content policy allows no data: fonts.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 5000,
      rolldownOptions: { input: 'renderer/index.html', checks: { moduleLevelDirective: false } },
    },
  },
})
