import { Refusal } from '../errors.ts'
import type { Blanks } from './blanks.ts'
import { encoded, type Pair } from './body.ts'
import { IDLE, optionsOf } from './options.ts'
import { type Command, hasMark } from './shell.ts'

/** What a command's options ask for. */
export interface Request {
  method?: string
  /** A null value takes out a header that curl would add. */
  headers: { name: string; value: string | null }[]
  /** As they go over the wire. */
  data: string[]
  query: string[]
  fields: Pair[]
  hasFiles?: true
  isJson?: true
  isUpload?: true
  dataInQuery?: true
  user?: string
  timeout?: string
  retries?: number
  notes: string[]
}

const SAVING = 'To keep the reply, add a Save step after this one.'
const ADVICE: Record<string, string> = {
  insecure: 'The server’s certificate is always checked.',
  output: SAVING,
  'remote-name': SAVING,
}
/** With one of these, the password of `-u` is not sent as it stands. */
const OTHER_SIGN_INS = ['digest', 'ntlm', 'negotiate', 'aws-sigv4']

/** The first, and an address with its scheme before a stray word. */
export function addressesOf({ words }: Command): string[] {
  const options = optionsOf(words)
  const isGlobbed = !options.some(({ name }) => name === 'globoff')
  const all = options.flatMap(({ name, value }) => (name === 'url' && value.trim() ? value.trim() : []))
  if (all.length === 0) throw new Refusal('The curl command has no address.')
  return all
    .toSorted((a, b) => Number(b.includes('://')) - Number(a.includes('://')))
    .map((url) => (isGlobbed ? url.replace(/\\([[\]{}])/g, '$1') : url))
}

export function requestOf({ words, stdin, notes }: Command, blanks: Blanks): Request {
  const request: Request = { headers: [], data: [], query: [], fields: [], notes: [...notes] }
  const { headers, data, query, fields } = request
  const options = optionsOf(words)

  function fromFile(path: string, label = 'file'): string {
    if (path === '-' && stdin !== undefined) return stdin
    request.notes.push(`A step cannot send ${path} from the disk, so the workflow asks for that file when it is run.`)
    return blanks.file(label)
  }
  const given = (value: string): string => (value.startsWith('@') ? fromFile(value.slice(1)) : value)

  function addEncoded(list: string[], value: string): boolean {
    const [, name, sign, content = value] = /^([^=]*)(=)(.*)$/s.exec(value) ?? /^([^@]*)(@)(.*)$/s.exec(value) ?? []
    if (sign !== '@') list.push((name ? `${name}=` : '') + encoded(content))
    return sign !== '@'
  }

  function addHeader(line: string): boolean {
    const [, name, sign, value = ''] = /^([^:;@\s][^:;]*)([:;])(.*)$/s.exec(line) ?? []
    if (!name || hasMark(name)) return false
    headers.push({ name: name.trim(), value: value.trim() || (sign === ';' ? '' : null) })
    return true
  }

  function addField(field: string, isLiteral: boolean): boolean {
    const [, name, content = ''] = /^([^=]+)=(.*)$/s.exec(field) ?? []
    if (!name || (!isLiteral && content.startsWith('<'))) return false
    const [, at, quoted, plain = '', rest] =
      /^(@?)(?:"((?:\\.|[^"\\])*)"|(.*?))(;\s*(?:type|filename|headers|encoder)=.*)?$/s.exec(content) ?? []
    const value = quoted?.replace(/\\(["\\])/g, '$1') ?? plain
    if (isLiteral) fields.push({ name, value: content })
    else fields.push({ name, value: at ? fromFile(value, name) : value })
    if (at && !isLiteral) request.hasFiles = true
    if (rest && !isLiteral) request.notes.push(`The field ${name} is sent without its ${rest.slice(1).trim()}.`)
    return true
  }

  /** False for an option that the step cannot follow. */
  function take(name: string, value: string): unknown {
    switch (name) {
      case 'request':
        return Object.assign(request, { method: value.toUpperCase() })
      case 'head':
        return Object.assign(request, { method: request.method ?? 'HEAD' })
      case 'get':
        return Object.assign(request, { dataInQuery: true })
      case 'header':
        return addHeader(value)
      case 'user-agent':
        return addHeader(`User-Agent: ${value}`)
      case 'referer':
        return addHeader(`Referer: ${value.replace(/;auto$/, '')}`)
      case 'range':
        return addHeader(`Range: bytes=${value}`)
      case 'oauth2-bearer':
        return addHeader(`Authorization: Bearer ${value}`)
      case 'cookie':
        return (value.includes('=') || hasMark(value)) && addHeader(`Cookie: ${value}`)
      case 'user':
        return !options.some((other) => OTHER_SIGN_INS.includes(other.name)) && Object.assign(request, { user: value })
      case 'data':
      case 'data-ascii':
      case 'data-binary':
        return data.push(given(value))
      case 'data-raw':
        return data.push(value)
      case 'data-urlencode':
        return addEncoded(data, value)
      case 'url-query':
        return value.startsWith('+') ? query.push(value.slice(1)) : addEncoded(query, value)
      case 'json':
        return Object.assign(request, { isJson: true }).data.push(given(value))
      case 'upload-file':
        return Object.assign(request, { isUpload: true }).data.push(fromFile(value))
      case 'form':
      case 'form-string':
        return addField(value, name === 'form-string')
      case 'max-time':
        return Number(value) > 0 && Object.assign(request, { timeout: `${Number(value)}s` })
      case 'retry':
        return /^\d$/.test(value) && Object.assign(request, { retries: Number(value) })
      default:
        return name === 'url' || IDLE.has(name)
    }
  }

  for (const { name, spelling, value } of options)
    if (!take(name, value)) request.notes.push(`${spelling} is left out. ${ADVICE[name] ?? 'The step cannot do that.'}`)
  return request
}
