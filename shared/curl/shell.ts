import { split } from 'shlex'
import { Refusal } from '../errors.ts'

// From a pasted command to the words that curl would get. A variable stays in its word, between two marks.

const [OPEN, CLOSE] = ['\uE000', '\uE001']
export const MARKED = /\uE000([^\uE001]*)\uE001/g

export function marked(name: string): string {
  return OPEN + name + CLOSE
}

export function hasMark(text: string): boolean {
  return text.includes(OPEN)
}

export interface Command {
  words: string[]
  /** What a here-document gives it. */
  stdin: string | undefined
  /** The values that the text gives to variables which stay marked, since they hold credentials. */
  hidden: Map<string, string>
  /** What of the pasted text is no part of the request, in sentences. */
  notes: string[]
}

const CURL = /^curl(\.exe)?$/i
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s
const EXPANSION = /\\[$`\\]|\$\{(\w+)[^}]*\}|\$(?:env:)?([A-Za-z_]\w*)|\$\(([^()]*)\)|`([^`]*)`/g
const HEREDOC = /<<-?[ \t]*(['"]?)(\w+)\1(.*)\n([\s\S]*?)\n[ \t]*\2[ \t]*$/m
/** What a shell reads as one piece. `&` and `;` inside a word are taken as meant, since addresses are pasted unquoted. */
const PIECE =
  /(?<literal>\$'(?:\\[\s\S]|[^\\'])*'|'[^']*'|\\[\s\S])|(?<comment>(?<!\S)#.*)|(?<end>\n|\|+|&&|;(?!\S)|(?<!\S)(?:&(?!\S)|\d?>+))|"(?:\\[\s\S]|[^\\"])*"|\$\([^()]*\)|`[^`]*`|\$\{[^}]*\}|\$(?:env:)?\w+/g
/** Not `%C3%A9`, which is part of an address. */
const CMD_VARIABLE = /%([A-Z_][A-Z\d_]{2,})%(?![\dA-F]{2})/g

/** Without what a page or a terminal puts around a command. */
function bare(pasted: string): string {
  return pasted
    .replace(/\r\n/g, '\n')
    .replace(/^\s*```.*\n|\n```\s*$/g, '')
    .replace(/^[ \t\u00A0]*[$>%][ \u00A0]+(?=curl|export)/gm, '')
    .replace(/[\uE000\uE001]/g, '')
    .trim()
}

export function isCurl(pasted: string): boolean {
  for (const line of bare(pasted).split('\n')) {
    const setsVariable = /^\s*(export +)?\w+=/.test(line)
    if ((setsVariable ? /\scurl(\.exe)?\s/i : /^\s*curl(\.exe)?\s/i).test(line)) return true
    if (!setsVariable && !/^\s*(#|$)/.test(line)) return false
  }
  return false
}

/** As cmd.exe and then a Windows program read it. A browser doubles each backslash, and writes its quotes as `^"`. */
function cmdWords(text: string): string[] {
  const isFromBrowser = text.includes('^"')
  const line = text
    .replace(CMD_VARIABLE, (_, name) => marked(name))
    .replace(/\^[ \t]*\n(\n?)|\^(.)|"[^"\n]*"/g, (quoted, lineEnd, escaped) => lineEnd ?? escaped ?? quoted)
  const words = line.match(/(?:\\["\\]|"(?:\\["\\]|[^"])*"|[^\s"])+/g) ?? []
  return words.map((word) =>
    (word === '""' ? '' : word).replace(/\\(["\\])|(?<!^)""|"/g, (found, escaped) => {
      if (escaped) return escaped === '"' || isFromBrowser ? escaped : found
      return found.slice(1)
    }),
  )
}

function shellCommand(text: string, isSecret: (variable: string) => boolean): Command {
  const notes: string[] = []
  function expanded(piece: string): string {
    return piece.replace(EXPANSION, (found, braced, plain, inBrackets, inTicks) => {
      if (found.startsWith('\\')) return found === '\\\\' ? found : found.slice(1)
      if (braced ?? plain) return marked(braced ?? plain)
      const [program] = String(inBrackets ?? inTicks).match(/\w+/) ?? ['command']
      notes.push(`The step cannot run ${program}, so what that prints has to be filled in.`)
      return marked(`${program}_output`)
    })
  }

  const [heredoc, quote, , rest = '', given] = HEREDOC.exec(text) ?? []
  const lines = (heredoc ? text.replace(heredoc, () => rest) : text).replace(
    / [\\`][ \t]*\n[ \t\u00A0]*(?=['"$\w-])/g,
    (found, at, whole) => (whole.slice(0, at).replace(PIECE, '').includes("'") ? found : ' '),
  )
  const script = lines.replace(PIECE, (piece, literal, comment, end) => {
    if (literal) return piece
    if (comment) return ''
    if (end) return ` \0 ${end.includes('>') ? 'redirection' : ''} `
    return expanded(piece)
  })
  let all: string[]
  try {
    all = split(script)
  } catch {
    throw new Refusal('The curl command has a quote that is never closed. Copy the whole of it.')
  }

  const commands: string[][] = [[]]
  for (const word of all) word === '\0' ? commands.push([]) : commands.at(-1)?.push(word)
  const [values, hidden] = [new Map<string, string>(), new Map<string, string>()]
  const filled = (word: string): string => word.replace(MARKED, (found, name) => values.get(name) ?? found)
  let words: string[] | undefined
  for (const command of commands) {
    const start = command.findIndex((word) => word !== 'export' && !ASSIGNMENT.test(word))
    for (const word of words ? [] : start < 0 ? command : command.slice(0, start)) {
      const [, name, value = ''] = ASSIGNMENT.exec(word) ?? []
      if (!name) continue
      // Anything more than one word may be a whole header or login, which has to be read as that.
      const isHidden = isSecret(name) && /^[\w.~+/-]+=*$/.test(value)
      if (isHidden) hidden.set(name, value)
      values.set(name, isHidden ? marked(name) : filled(value))
    }
    const [program, ...others] = start < 0 ? [] : command.slice(start)
    // Each option on a line of its own, copied without the backslashes.
    if (words && program?.startsWith('-')) words.push(program, ...others)
    else if (!words && CURL.test(program ?? '')) words = others
    else if (program) notes.push(`Only the first request is taken, and not the ${program} after it.`)
  }
  const stdin = given === undefined ? undefined : quote ? given : filled(expanded(given))
  return { words: (words ?? []).map(filled), stdin, hidden, notes }
}

export function commandOf(pasted: string, isSecret: (variable: string) => boolean): Command {
  const text = bare(pasted)
  const isCmd = / \^[ \t]*\n| \^"/.test(text) || (!/['$]/.test(text) && text.search(CMD_VARIABLE) >= 0)
  if (!isCmd) return shellCommand(text, isSecret)
  const words = cmdWords(text)
  return {
    words: words.slice(words.findIndex((word) => CURL.test(word)) + 1),
    stdin: undefined,
    hidden: new Map(),
    notes: [],
  }
}
