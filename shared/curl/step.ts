import { Refusal } from '../errors.ts'
import type { Field } from '../schema/fields.ts'
import { apiCall } from '../steps/api-call.ts'
import type { JsonObject } from '../value.ts'
import { Blanks, holdsCredential, isSecretVariable, type PastedSecret } from './blanks.ts'
import { bodyOf, decoded, FORM_TYPE, formOf, hideInQuery, type Pair, pairsIn } from './body.ts'
import { addressesOf, type Request, requestOf } from './request.ts'
import { commandOf, hasMark } from './shell.ts'

export interface CurlStep {
  /** The keys of an API step. None holds a credential. */
  settings: JsonObject
  secrets: PastedSecret[]
  /** What the workflow has to ask for. */
  inputs: Field[]
  /** Where the step differs from the command, in sentences. */
  notes: string[]
}

/** The step works these out for itself. */
const OWN_HEADER = /^(content-length|accept-encoding|connection|keep-alive|transfer-encoding|expect|te)$/i
/** Services whose key is a part of the address. */
const KEY_IN_PATH =
  /(hooks\.slack\.com\/\w+\/\w+\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/\d+\/|api\.telegram\.org\/bot\d+:)([\w-]+)/
/** With no body, a POST would send the step's input. */
const NO_BODY = '{{ "" }}'

/** `api.stripe.com` gives `stripe`. */
function siteOf(address: string): string {
  const labels = URL.parse(address.replace(/^(?!\w+:\/\/)/, 'http://'))?.hostname.split('.') ?? []
  const names = labels.slice(0, -1).filter((label) => !/^(\d+|www|api|com?|org)$/.test(label))
  return names.at(-1) ?? 'api'
}

function basicAuth(login: string, blanks: Blanks): JsonObject {
  const [, user = login, password] = /^([^:]*):(.*)$/s.exec(login) ?? []
  // Many services take their key as the user's name.
  const isKey = password === undefined ? hasMark(user) : /^(.?|api_token|x-oauth-basic)$/.test(password)
  const username = blanks.written(isKey || /^[\w-]{24,}$/.test(user) ? blanks.hide(user, 'key') : user)
  const given = isKey
    ? password
    : password === undefined
      ? blanks.missing('password')
      : blanks.hide(password, 'password')
  return { type: 'basic', username, ...(given && { password: blanks.written(given) }) }
}

function hiddenHeader({ name, value }: Pair, blanks: Blanks): string {
  if (!holdsCredential(name, value)) return hideInQuery(value, blanks, { isEncoded: false })
  if (/^cookie$/i.test(name) && hasMark(value))
    return value.replace(/([^=;\s]+=)?([^;\s][^;]*)/g, (_, head = '', one) => head + blanks.hide(one, head || name))
  const [scheme = ''] = (/authorization$/i.test(name) && /^[a-z-]{3,16} +(?=\S)/i.exec(value)) || []
  return scheme + blanks.hide(value.slice(scheme.length), scheme ? 'token' : name.replace(/^x-/i, ''))
}

/** The address, and the sign-in that was a part of it. */
function addressOf(given: string, extra: string, blanks: Blanks): { url: string; login: string | undefined } {
  const [, scheme, login, rest = ''] = /^(\w+:\/\/)?(?:([^/?#]*)@)?([^#]*)/s.exec(given) ?? []
  if (scheme && !/^https?:/i.test(scheme))
    throw new Refusal(`An API step takes only https:// and http://, not ${scheme}.`)
  const start = scheme ?? (hasMark(rest.charAt(0)) ? '' : 'http://')
  const [, path = '', query] = /^([^?]*)(?:\?(.*))?$/s.exec(rest) ?? []
  const search = hideInQuery([query, extra].filter(Boolean).join('&'), blanks)
  const safePath = path.replace(KEY_IN_PATH, (_, head, key) => head + blanks.hide(key, 'key'))
  const url = blanks.written(start + safePath + (search && `?${search}`), encodeURIComponent)
  return { url, login: login && (decoded(login.replaceAll('+', '%2B')) ?? login) }
}

function contentOf(request: Request, blanks: Blanks): { settings: JsonObject; type?: string | null } {
  const { headers, data, fields, isJson, isUpload, dataInQuery, hasFiles, notes } = request
  if (fields.length > 0 && data.length > 0)
    throw new Refusal('The curl command has both -F and -d, which curl refuses.')
  if (fields.length > 0) {
    if (!hasFiles) notes.push('With no file among them, the fields of -F are sent URL-encoded, and not as multipart.')
    return { settings: { form: formOf(fields, blanks) } }
  }
  const given = headers.findLast(({ name }) => /^content-type$/i.test(name))?.value
  if (data.length === 0 || dataInQuery) return { settings: {}, type: given }
  const type = given ?? (isJson ? 'application/json' : isUpload ? '' : FORM_TYPE)
  const text = data.join(isJson ? '' : '&')
  const { settings, ownType } = text ? bodyOf(text, type, blanks) : { settings: { body: NO_BODY }, ownType: undefined }
  return { settings, type: type === ownType ? undefined : type }
}

/** The API step that sends what a curl command sends. `taken` are the names of the secrets that there are. */
export function stepOfCurl(pasted: string, taken: readonly string[]): CurlStep {
  const command = commandOf(pasted, isSecretVariable)
  const [address = '', ...others] = addressesOf(command)
  const blanks = new Blanks(siteOf(address), taken, command.hidden)
  const request = requestOf(command, blanks)
  const { notes, data, dataInQuery, isJson, isUpload, timeout, retries } = request
  if (others.length > 0) notes.push('The command has more than one address, or a stray word. Only the first is taken.')

  const search = [...request.query, ...(dataInQuery ? data : [])].join('&')
  const query = search ? pairsIn(search) : []
  const { url, login } = addressOf(address, query ? '' : search, blanks)
  const content = contentOf(request, blanks)
  const hasBody = Object.keys(content.settings).length > 0
  const method = request.method ?? (isUpload ? 'PUT' : hasBody ? 'POST' : 'GET')
  if (!apiCall.settings.method.schema.safeParse(method).success)
    throw new Refusal(`An API step cannot use the method ${method}.`)
  if (hasBody && ['GET', 'HEAD'].includes(method)) notes.push(`The step sends no body with ${method}. Choose POST.`)

  const has = (wanted: string): boolean => request.headers.some(({ name }) => name.toLowerCase() === wanted)
  const user = request.user ?? login
  let auth = user && !has('authorization') ? basicAuth(user, blanks) : undefined
  const headers: Pair[] = []
  for (const { name, value } of request.headers) {
    if (value === null || OWN_HEADER.test(name) || /^content-type$/i.test(name)) continue
    const [, token] = (/^authorization$/i.test(name) && /^bearer +(.+)$/is.exec(value)) || []
    if (token) auth = { type: 'bearer', token: blanks.written(blanks.hide(token, 'token')) }
    else if (!/^host$/i.test(name)) headers.push({ name, value: blanks.written(hiddenHeader({ name, value }, blanks)) })
    else if (!url.includes(`//${value}`)) notes.push('The header Host is left out. It is always that of the address.')
  }
  if (content.type) headers.push({ name: 'Content-Type', value: blanks.written(content.type) })
  if (isJson && !has('accept')) headers.push({ name: 'Accept', value: 'application/json' })

  const hidden = ({ name, value }: Pair): Pair => ({
    name: blanks.written(name),
    value: blanks.written(name === 'key' ? blanks.hide(value, name) : blanks.hideIfCredential(name, value)),
  })
  const settings = {
    ...(method !== 'GET' && { method }),
    url,
    ...(query && query.length > 0 && { query: query.map(hidden) }),
    ...(headers.length > 0 && { headers }),
    ...(['POST', 'PUT', 'PATCH'].includes(method) && !hasBody ? { body: NO_BODY } : content.settings),
    ...(auth && { auth }),
    ...(timeout && { timeout }),
    ...(retries ? { retry: { attempts: retries + 1 } } : {}),
  }
  return { settings, secrets: blanks.secrets, inputs: blanks.inputs, notes: [...new Set(notes)] }
}
