import fs from 'node:fs'
import { stripTypeScriptTypes } from 'node:module'
import path from 'node:path'
import { messageOf, Refusal } from '#shared/errors.ts'
import { isCode, isTypeScript } from '#shared/functions/module-names.ts'
import { parseJson } from '#shared/value.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { fromSource, MOST_KEPT, unbarred } from './source.ts'

const isJson = (file: string): boolean => /\.json$/i.test(file)

/** The module that a Code step's text becomes. No file can have this name. */
export const INLINE = '/code.ts'

/** The workspace path of what a module imports. */
export function resolveImport(workspace: string, importer: string, request: string, barred: readonly string[]): string {
  if (importer === INLINE) throw new Refusal('Code cannot import anything. For that, call a function of a module.')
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

/** A syntax error's line, and its cause. */
function syntaxFault(error: unknown): [line: string | undefined, cause: string] {
  const line = error instanceof Error ? /^.*:(\d+)\n/.exec(error.stack ?? '')?.[1] : undefined
  return [line, messageOf(error).replace(' in strip-only mode', ' in a function')]
}

const javaScriptOf = fromSource((source, name): string => {
  try {
    // Read here first, so that a long whole number keeps its digits, as it does in a file that a step reads.
    if (isJson(name)) return `export default JSON.parse(${JSON.stringify(JSON.stringify(parseJson(source)))})`
    // Types give way to spaces, so every line keeps its number.
    return isTypeScript(name) ? stripTypeScriptTypes(source) : source
  } catch (error) {
    const [line, cause] = syntaxFault(error)
    throw new Refusal(`${name}${line ? `, line ${line}` : ''}: ${cause}.`)
  }
})

const inlineModules = new Map<string, string>()

export function inlineModule(code: string): string {
  try {
    const module = inlineModules.get(code) ?? stripTypeScriptTypes(`export default async function () {${code}\n}`)
    if (inlineModules.size === MOST_KEPT) inlineModules.clear()
    inlineModules.set(code, module)
    return module
  } catch (error) {
    const [line, cause] = syntaxFault(error)
    throw new Refusal(`${line ? `Line ${line}: ` : ''}${cause}.`)
  }
}
