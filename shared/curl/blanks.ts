import { unusedName } from '../flow/file/name.ts'
import type { Field } from '../schema/fields.ts'
import { replaceKnownSecrets } from '../secret-looks.ts'
import { hasMark, MARKED, marked } from './shell.ts'

// What a request holds that its step must not: credentials, which become secrets, and variables and files, which become
// the workflow's inputs. Each stands in the texts as a mark until the step is written.

export interface PastedSecret {
  name: string
  /** Empty where the command has only a variable or a placeholder for it. */
  value: string
}

const SECRET_WORD =
  /(token|secret|passw(or)?d|passphrase|apikey|cookie|authorization|(^|_)(auth|pwd|pass|session(_?id)?|sid|sig|signature|jwt|otp|credentials?|[cx]srf|appid))$|(^x(_.*)?|api|access|auth|secret|private|subscription|functions|app|application|licen[cs]e|client|consumer|master|admin)_key$/
/** These mark a page or a request, and open nothing. */
const MARKER_WORD = /(page|next|continuation|sync|idempotency|cursor)_?(token|key)$/
/** These have long values that look made up, and open nothing. */
const PLAIN_WORD =
  /(^|_)([gu]?u?ids?|cursor|after|before|sha\d*|md5|hash|digest|checksum|etag|match|trace(parent)?|nonce|boundary|model|name|path|ref|version)$/
const PLACEHOLDER = /^(<.*>|\{.*\}|\[.*\]|your[-_ ].*|x{4,}|\*{3,}|\.{3})$/is

function snakeCase(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').match(/[a-z\d]+/gi) ?? []
  return words.join('_').toLowerCase().slice(0, 60)
}

/** For a header, or a name in a query or a body. */
function isCredential(name: string): boolean {
  return SECRET_WORD.test(snakeCase(name)) && !MARKER_WORD.test(snakeCase(name))
}

/** One long word in which letters and digits take turns, as in no name, date or number. */
function looksRandom(value: string): boolean {
  return /^[\w.~+/:-]{16,512}=*$/.test(value) && !value.includes('://') && (value.match(/[a-z]\d/gi)?.length ?? 0) >= 3
}

/** By its name, or else by its look. */
export function holdsCredential(name: string, value: string): boolean {
  const words = snakeCase(name)
  return isCredential(name) || (looksRandom(value) && !PLAIN_WORD.test(words) && !MARKER_WORD.test(words))
}

export function isSecretVariable(name: string): boolean {
  return isCredential(name) || /key$/i.test(name)
}

export class Blanks {
  readonly secrets: PastedSecret[] = []
  readonly inputs: Field[] = []
  readonly #site: string
  readonly #taken: Set<string>
  readonly #variables: ReadonlyMap<string, string>

  /** `taken` are the names of the secrets that there are, none of which a pasted value may replace. */
  constructor(site: string, taken: readonly string[], variables: ReadonlyMap<string, string>) {
    this.#variables = variables
    this.#site = site
    this.#taken = new Set(taken)
  }

  #secret(name: string, value: string): string {
    if (!this.secrets.some((secret) => secret.name === name)) this.secrets.push({ name, value })
    this.#taken.add(name)
    return marked(`secret ${name}`)
  }

  #literal(text: string, label: string): string {
    const value = PLACEHOLDER.test(text) ? '' : text
    const known = this.secrets.find((secret) => value !== '' && secret.value === value)?.name
    return this.#secret(known ?? unusedName(snakeCase(`${this.#site} ${label}`), this.#taken, '_'), value)
  }

  /** A secret that has to be filled in. */
  missing(label: string): string {
    return this.#literal('', label)
  }

  /** Takes a credential out. A variable in it is a secret of that name. */
  hide(value: string, label: string): string {
    if (!hasMark(value)) return value.trim() === '' ? value : this.#literal(value, label)
    const pieces = value.split(MARKED).map((piece, at) => {
      if (at % 2 === 0) return /[\p{L}\d]/u.test(piece) ? this.#literal(piece, label) : piece
      const given = this.#variables.get(piece)
      if (given) return this.#literal(given, piece)
      return piece.includes(' ') ? marked(piece) : this.#secret(snakeCase(piece), '')
    })
    return pieces.join('')
  }

  hideIfCredential(name: string, value: string): string {
    return holdsCredential(name, value) ? this.hide(value, name) : value
  }

  /** A file that curl would read from the disk. */
  file(label: string): string {
    const name = unusedName(inputName(label), new Set(this.inputs.map((input) => input.name)), '_')
    this.inputs.push({ name, type: 'file' })
    return marked(`input ${name}`)
  }

  #template(mark: string): string {
    const [kind = '', name] = mark.split(' ')
    if (name) return kind === 'secret' ? `{secrets:${name}}` : `{{ inputs.${name} }}`
    const isSecret = isSecretVariable(mark) || this.secrets.some((one) => one.name === snakeCase(mark))
    if (isSecret) return this.written(this.hide(marked(mark), mark))
    if (!this.inputs.some((input) => input.name === inputName(mark))) this.inputs.push({ name: inputName(mark) })
    return `{{ inputs.${inputName(mark)} }}`
  }

  /** As the step's setting. Braces that would begin a template or a secret stay text. */
  written(text: string, braces = (run: string): string => `{{ "${run}" }}`): string {
    const hidden = text
      .split(MARKED)
      .map((piece, at) => (at % 2 ? marked(piece) : replaceKnownSecrets(piece, (key) => this.hide(key, 'key'))))
    return hidden
      .join('')
      .replace(/\{{2,}|\{(?=secrets:|\uE000)/g, braces)
      .replace(MARKED, (_, mark) => this.#template(mark))
  }
}

function inputName(label: string): string {
  return snakeCase(label).replace(/^(?=\d|$)/, 'field')
}
