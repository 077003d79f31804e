import { spell } from '../../expr/reads.ts'
import type { KeyPath } from '../../value.ts'
import { excerpt } from '../../wording.ts'
import type { Keys } from '../draft.ts'
import { celString, filledIn, keysIn, literalText } from '../expressions.ts'
import type { Entry } from '../source.ts'

/** An entry of `agent.tools`. */
export interface Tool {
  name: string
  entry: Entry
  needsApproval: boolean
  extract: KeyPath | undefined
  /** The settings of its `api_call`. `read` gives the expression for a placeholder such as `classify.city`. */
  request(read: (path: string, at: Entry) => string): Keys
}

export const VARIABLE = /\$\{([\w.-]{1,100})\}/
/** Braces that we would take for a template or a secret, or that would become one once a variable is put in. */
const PLAIN_BRACES = /\{{2,}|\{(?=secrets:|\$\{)/
const PLACEHOLDER = new RegExp(`${PLAIN_BRACES.source}|${VARIABLE.source}|\\$?\\{([^{}]*)\\}`, 'g')

function withPlaceholders(entry: Entry, read: (path: string, at: Entry) => string): string {
  return entry.word().replace(PLACEHOLDER, (whole, variable: string | undefined, inner: string | undefined) => {
    if (variable) return `{secrets:${variable}}`
    if (inner === undefined) return filledIn(celString(whole))
    const path = inner.trim()
    if (whole.startsWith('$') || (path !== 'input' && !path.includes('.')))
      entry.fail(`\`${excerpt(whole)}\` is no placeholder. Use \`{input}\`, \`{step.field}\` or \`\${VARIABLE}\`.`)
    return filledIn(path === 'input' ? path : read(path, entry))
  })
}

export function toolsIn(list: Entry): Map<string, Tool> {
  const tools = new Map<string, Tool>()
  for (const entry of list.items()) {
    const keys = entry.keys('name', 'action', 'method', 'url', 'headers', 'extract', 'requires_approval')
    const name = keys.name.word()
    if (tools.has(name)) keys.name.fail(`An earlier tool is called "${excerpt(name)}" too. Give each its own name.`)
    const request: Tool['request'] = (read) => {
      keys.action.given?.choice('http_request')
      const method = keys.method.given?.choice('get', 'post', 'put', 'patch', 'delete', 'head', 'options') ?? 'get'
      const headers = keys.headers
        .pairs()
        .map(([header, value]) => ({ name: literalText(header), value: withPlaceholders(value, read) }))
      return {
        method: method.toUpperCase(),
        url: withPlaceholders(keys.url, read),
        headers: headers.length > 0 ? headers : undefined,
        // A tool is one request, whatever its reply says of further pages.
        pages: method === 'get' ? { type: 'first' } : undefined,
        // Or the step before would be sent as the body.
        input: ['post', 'put', 'patch'].includes(method) ? '' : undefined,
      }
    }
    const extract =
      keys.extract.given && keysIn(`body.${keys.extract.word()}`.replace(/^body\.(?=\[)/, 'body'), keys.extract)
    tools.set(name, { name, entry, needsApproval: keys.requires_approval.flag(), extract, request })
  }
  return tools
}

export function blankTool(name: string, at: Entry): Tool {
  at.warn(`The file does not say what the tool "${excerpt(name)}" calls. Fill in that step before you run it.`)
  return { name, entry: at, needsApproval: false, extract: undefined, request: () => ({}) }
}

export function extracted(callId: string, path: KeyPath): string {
  return filledIn(spell(['steps', callId, 'data', ...path]))
}
