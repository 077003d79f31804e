import { createRequire, enableCompileCache, getCompileCacheDir } from 'node:module'
import { compileCached } from './cli/code-cache.ts'

// Node's cache serves the libraries and what is loaded later. Ours serves the built files that every command needs.
enableCompileCache()
const folder = getCompileCacheDir()
const { extensions } = createRequire(import.meta.filename)
const command = process.argv.slice(2).find((word, at, words) => !word.startsWith('-') && words[at - 1] !== '-C') ?? ''

if (folder) {
  extensions['.cjs'] = (module, file) => {
    const { run, save } = compileCached(file, folder, command)
    // A command that has failed may have got nowhere.
    process.on('exit', (code) => code === 0 && save())
    run(module)
  }
}
void import('./cli/main.ts').then(({ main }) => {
  delete extensions['.cjs']
  return main()
})
