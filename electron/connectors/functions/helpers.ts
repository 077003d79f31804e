import { createHash, createHmac, randomUUID } from 'node:crypto'
import { formatWithOptions } from 'node:util'
import { messageOf } from '#shared/errors.ts'
import { isObject, type Json, own } from '#shared/value.ts'
import { clipped, counted } from '#shared/wording.ts'

// The web's helpers that QuickJS lacks. The sandbox has thin stand-ins, which send JSON to Node's own and get JSON back.

const MOST_LINES = 100
const CLASSES = { URL, URLSearchParams, TextEncoder, TextDecoder }
const ALGORITHMS = ['md5', 'sha1', 'sha256', 'sha384', 'sha512']

/** Only these can be asked for, so that nothing leads out to Node. */
const MEMBERS: Record<keyof typeof CLASSES, { fields: string; methods: string }> = {
  URL: {
    fields: 'href origin protocol username password host hostname port pathname search searchParams hash',
    methods: 'toString toJSON',
  },
  URLSearchParams: { fields: 'size', methods: 'append delete get getAll has set sort toString entries keys values' },
  TextEncoder: { fields: 'encoding', methods: 'encode' },
  TextDecoder: { fields: 'encoding fatal ignoreBOM', methods: 'decode' },
}

function algorithm(name: string): string {
  const known = String(name).toLowerCase().replace('-', '')
  if (!ALGORITHMS.includes(known)) throw new Error(`"${name}" is none of ${ALGORITHMS.join(', ')}`)
  return known
}

type Data = string | Uint8Array
type Spelling = 'hex' | 'base64' | 'base64url'

const FUNCTIONS = {
  atob,
  btoa,
  randomUUID: () => randomUUID(),
  canParse: URL.canParse,
  digest: (name: string, data: Uint8Array) => createHash(algorithm(name)).update(data).digest(),
  hash: (name: string, data: Data, as: Spelling = 'hex') => createHash(algorithm(name)).update(data).digest(as),
  hmac: (name: string, key: Data, data: Data, as: Spelling = 'hex') =>
    createHmac(algorithm(name), key).update(data).digest(as),
}

/** The globals that `HELPERS_SOURCE` gives. It is compiled when one is first used, since most code uses none. */
export const HELPER_NAMES = [...Object.keys(CLASSES), 'atob', 'btoa', 'hash', 'hmac', 'crypto', 'console']

export const HELPERS_SOURCE = `(send) => {
  const handles = new WeakMap()
  const packed = (value) =>
    value === undefined ? { missing: true }
    : value instanceof ArrayBuffer ? { bytes: [...new Uint8Array(value)] }
    : ArrayBuffer.isView(value) ? { bytes: [...new Uint8Array(value.buffer, value.byteOffset, value.byteLength)] }
    : handles.has(value) ? { handle: handles.get(value) }
    : { value: value instanceof Map ? [...value] : value }
  const ask = (what, name, ...values) => {
    const { error, bytes, items, handle, value } = JSON.parse(send(JSON.stringify([what, name, values.map(packed)])))
    if (error) throw new TypeError(error)
    if (handle === undefined) return bytes ? new Uint8Array(bytes) : items ? items.values() : value
    if (what === 'new') return handle
    const made = Object.create(helpers.URLSearchParams.prototype)
    handles.set(made, handle)
    return made
  }
  const run = (name) => (...values) => ask('run', name, ...values)
  const shown = (value) =>
    value instanceof Error ? String(value) : typeof value === 'function' ? '[Function]'
    : value instanceof Set ? [...value] : value instanceof Map ? Object.fromEntries(value)
    : typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value
  const log = (...values) => {
    try { ask('log', '', ...values.map(shown)) } catch { ask('log', '', ...values.map(String)) }
  }
  const helpers = {
    ...Object.fromEntries(['atob', 'btoa', 'hash', 'hmac'].map((name) => [name, run(name)])),
    crypto: { randomUUID: run('randomUUID'), subtle: { digest: async (...values) => run('digest')(...values).buffer } },
    console: new Proxy({}, { get: (_, name) => (/^(log|info|warn|error|debug|dir|table)$/.test(name) ? log : () => {}) }),
  }
  for (const [name, { fields, methods }] of Object.entries(${JSON.stringify(MEMBERS)})) {
    const { prototype } = helpers[name] = class { constructor(...values) { handles.set(this, ask('new', name, ...values)) } }
    for (const field of fields.split(' '))
      Object.defineProperty(prototype, field, {
        get() { return ask('get', field, this) },
        set(value) { ask('set', field, this, value) },
      })
    for (const method of methods.split(' ')) prototype[method] = function (...values) { return ask('call', method, this, ...values) }
  }
  helpers.URL.canParse = run('canParse')
  Object.assign(helpers.URLSearchParams.prototype, {
    [Symbol.iterator]() { return this.entries() },
    forEach(visit) { for (const [key, value] of this) visit(value, key, this) },
  })
  return helpers
}`

type Packed = { missing?: true; bytes?: number[]; handle?: number; value?: Json }

/** The other end of one call's helpers. */
export class Helpers {
  readonly #objects: { kind: keyof typeof CLASSES; object: object }[] = []
  readonly #lines: string[] = []
  #unlogged = 0

  /** What was written to the console. */
  get log(): string[] {
    return this.#unlogged > 0 ? [...this.#lines, `${counted(this.#unlogged, 'more line')} not shown`] : this.#lines
  }

  answer(request: string): string {
    try {
      const [what, name, values]: [string, string, Packed[]] = JSON.parse(request)
      return JSON.stringify(this.#carryOut(what, name, values))
    } catch (error) {
      return JSON.stringify({ error: messageOf(error) })
    }
  }

  #carryOut(what: string, name: string, packed: Packed[]): object {
    const values = packed.map(({ bytes, handle, value }) =>
      bytes ? new Uint8Array(bytes) : handle === undefined ? value : this.#objects[handle]?.object,
    )
    if (what === 'log') return this.#write(values)
    const [makes, runs] = [own(CLASSES, name), own(FUNCTIONS, name)]
    if (what === 'new' && makes) return this.#keep(name as keyof typeof CLASSES, Reflect.construct(makes, values))
    if (what === 'run' && runs) return this.#packed(Reflect.apply(runs, undefined, values))
    const { kind, object } = this.#objects[packed[0]?.handle ?? -1] ?? {}
    if (!kind || !object || !MEMBERS[kind][what === 'call' ? 'methods' : 'fields'].split(' ').includes(name))
      throw new Error(`${name} cannot be used on this`)
    if (what === 'get') return this.#packed(Reflect.get(object, name))
    if (what === 'call') return this.#packed(Reflect.apply(Reflect.get(object, name), object, values.slice(1)))
    Object.assign(object, { [name]: values[1] })
    return {}
  }

  #keep(kind: keyof typeof CLASSES, object: object): Packed {
    return { handle: this.#objects.push({ kind, object }) - 1 }
  }

  #packed(value: unknown): object {
    if (value instanceof URLSearchParams) return this.#keep('URLSearchParams', value)
    if (value instanceof Uint8Array) return { bytes: [...value] }
    return isObject(value) && Symbol.iterator in value ? { items: [...(value as Iterable<Json>)] } : { value }
  }

  #write(values: unknown[]): object {
    if (this.#lines.length === MOST_LINES) this.#unlogged += 1
    else
      this.#lines.push(clipped(formatWithOptions({ depth: 4, breakLength: Infinity, compact: true }, ...values), 2000))
    return {}
  }
}
