import fs from 'node:fs'
import { stripTypeScriptTypes } from 'node:module'
import path from 'node:path'
import { messageOf, Refusal } from '#shared/errors.ts'
import { parseJson } from '#shared/value.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { fromSource, isCode, isTypeScript, unbarred } from './source.ts'

const isJson = (file: string): boolean => /\.json$/i.test(file)

/** The workspace path of what a module imports. */
export function resolveImport(workspace: string, importer: string, request: string, barred: readonly string[]): string {
  const refusal = (why: string): Refusal => new Refusal(`${importer} cannot import "${request}". ${why}`)
  if (!/^\.\.?\//.test(request)) {
    throw refusal('A function can import only files in the workspace, by a path that begins with ./ or ../.')
  }
  const base = path.posix.join(path.posix.dirname(importer), request)
  const guesses = [base, base.replace(/js$/, 'ts'), `${base}.ts`, `${base}.js`, `${base}/index.ts`, `${base}/index.js`]
  for (const guess of guesses.filter((file) => isCode(file) || isJson(file))) {
    try {
      const found = fileInWorkspace(workspace, guess)
      if (fs.existsSync(found.file) && (isCode(found.file) || isJson(found.file))) return unbarred(found, barred)
    } catch (error) {
      throw refusal(messageOf(error))
    }
  }
  throw refusal('There is no such .ts, .js or .json file.')
}

export function loadModule(workspace: string, module: string): string {
  return javaScriptOf(fileInWorkspace(workspace, module))
}

const javaScriptOf = fromSource((source, name): string => {
  try {
    // Read here first, so that a long whole number keeps its digits, as it does in a file that a step reads.
    if (isJson(name)) return `export default JSON.parse(${JSON.stringify(JSON.stringify(parseJson(source)))})`
    // Types give way to spaces, so every line keeps its number.
    return isTypeScript(name) ? stripTypeScriptTypes(source) : source
  } catch (error) {
    const line = error instanceof Error && /^.*:(\d+)\n/.exec(error.stack ?? '')?.[1]
    const cause = messageOf(error).replace(' in strip-only mode', ' in a function')
    throw new Refusal(`${name}${line ? `, line ${line}` : ''}: ${cause}.`)
  }
})
