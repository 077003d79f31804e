import { NAMES } from '../assist/vocabulary.ts'
import { namesAt, type Place, shapeReaching } from '../flow/shapes/shapes.ts'
import type { Shape } from '../schema/shape.ts'

// The types that the code editor checks against, as the text of a declaration file.

const DEEPEST = 8
const ANYTHING = 'any'

const HELPERS = `
declare const console: Record<'log' | 'info' | 'warn' | 'error' | 'debug' | 'table', (...values: unknown[]) => void>
/** Base64 to text, with one character for each byte. */
declare function atob(base64: string): string
/** Text, with one character for each byte, to Base64. */
declare function btoa(text: string): string
type HashName = 'md5' | 'sha1' | 'sha256' | 'sha384' | 'sha512'
type HashSpelling = 'hex' | 'base64' | 'base64url'
/** The hash of a text or of bytes, in hex unless you say otherwise. */
declare function hash(name: HashName, data: string | Uint8Array, as?: HashSpelling): string
declare function hmac(name: HashName, key: string | Uint8Array, data: string | Uint8Array, as?: HashSpelling): string
declare const crypto: {
  randomUUID(): string
  subtle: { digest(name: string, data: ArrayBuffer | ArrayBufferView): Promise<ArrayBuffer> }
}
declare class TextEncoder { encode(text: string): Uint8Array }
declare class TextDecoder {
  constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean })
  decode(bytes: ArrayBuffer | ArrayBufferView): string
}
declare class URL {
  constructor(url: string | URL, base?: string | URL)
  static canParse(url: string, base?: string): boolean
  href: string; protocol: string; username: string; password: string; host: string; hostname: string; port: string
  pathname: string; search: string; hash: string
  readonly origin: string
  readonly searchParams: URLSearchParams
}
declare class URLSearchParams {
  constructor(query?: string | Record<string, unknown> | Iterable<unknown[]>)
  readonly size: number
  get(name: string): string | null
  getAll(name: string): string[]
  has(name: string): boolean
  set(name: string, value: unknown): void
  append(name: string, value: unknown): void
  delete(name: string): void
  sort(): void
  keys(): IterableIterator<string>
  values(): IterableIterator<string>
  entries(): IterableIterator<[string, string]>
  forEach(visit: (value: string, name: string) => void): void
  [Symbol.iterator](): IterableIterator<[string, string]>
}`

/** One of several records `isOpen`, since TypeScript would allow only the fields that all of them have. */
export function typeOf(shape: Shape, isOpen = false, depth = 0): string {
  const inner = (part: Shape, opens = false): string => typeOf(part, opens, depth + 1)
  if (depth > DEEPEST) return ANYTHING
  switch (shape.kind) {
    case 'unknown':
      return ANYTHING
    case 'date':
      return 'string'
    case 'literal':
      return shape.value === null ? ANYTHING : JSON.stringify(shape.value)
    case 'list':
      return `Array<${inner(shape.item, isOpen)}>`
    case 'union': {
      const options = shape.options.filter((option) => option.kind !== 'literal' || option.value !== null)
      return options.map((option) => inner(option, isOpen || options.length > 1)).join(' | ') || ANYTHING
    }
    case 'record': {
      const fields = Object.entries(shape.fields).map(
        ([key, field]) => `${JSON.stringify(key)}: ${inner(field, isOpen)}`,
      )
      return `{ ${[...fields, ...(shape.others || isOpen ? [`[key: string]: ${ANYTHING}`] : [])].join('; ')} }`
    }
    default:
      return shape.kind
  }
}

/** With no place, only what every module has. */
export function declarationsAt(place?: Place): string {
  const names = (place ? namesAt(place) : []).map((name) => {
    const shape = place && shapeReaching(place, [name])
    const type = !shape || shape.kind === 'absent' ? ANYTHING : typeOf(shape)
    return `/** ${NAMES[name] ?? ''} */\ndeclare const ${name}: ${type}`
  })
  return [...names, HELPERS].join('\n')
}
