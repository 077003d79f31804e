import {
  Composer,
  type CST,
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  type YAMLError,
} from 'yaml'
import { present } from '../../errors.ts'
import { LIMITS } from '../../limits.ts'
import type { Json, KeyPath } from '../../value.ts'
import { dataIn, type IsText, isCode, QUOTE_HELP, TOO_DEEP, YamlFault } from './yaml-data.ts'

export interface Place {
  line: number
  column: number
}

export interface ParsedYaml {
  document: Document.Parsed
  /** Undefined if the text does not parse. */
  data: Json | undefined
  faults: (Place & { message: string })[]
  /** Where a key stands, or else the nearest thing around it. */
  placeOf(path: KeyPath): Place
}

// Repeated keys are found by dataIn.
const OPTIONS = { merge: true, logLevel: 'error', resolveKnownTags: false, uniqueKeys: false } as const

/** As the library's `parseDocument`, but it gives up early on a text that is nested without end or is all faults. */
function compose(text: string, lineCounter: LineCounter): { document: Document.Parsed; fault?: YamlFault } {
  const parser = new Parser(lineCounter.addNewLine)
  let fault: YamlFault | undefined
  function* tokens(): Generator<CST.Token> {
    lineCounter.addNewLine(0)
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) {
        yield token
        if (token.type === 'error') return
      }
      if (parser.stack.length > 2 * LIMITS.nesting) {
        fault = new YamlFault(parser.offset, TOO_DEEP)
        return
      }
    }
    yield* parser.end()
  }

  const composer = new Composer(OPTIONS)
  // What follows the first fault is mostly its echo, and the library would make an Error of each.
  const report: (...details: unknown[]) => void = Reflect.get(composer, 'onError')
  let hasFailed = false
  Reflect.set(composer, 'onError', (source: unknown, code: string, message: string, isWarning?: boolean) => {
    if (hasFailed || isWarning) return
    hasFailed = true
    report(source, code, message)
  })

  const [first, second] = composer.compose(tokens(), true, text.length)
  const document = present(first)
  const [error] = document.errors
  // The library does not end a line there, so one comment at the top would swallow the whole file.
  const loneReturn = text.search(/\r(?![\r\n]|$)/)
  if (loneReturn >= 0)
    fault = new YamlFault(loneReturn, 'This line ends in CR alone. Save the file with LF or CRLF line ends.')
  if (error) fault ??= new YamlFault(error.pos[0], explain(error, text))
  if (second) {
    fault ??= new YamlFault(
      second.range[0],
      'A line of --- starts a second document here, and the file can hold only one.',
    )
  }
  return { document, fault }
}

export function parseYaml(text: string, isText?: IsText): ParsedYaml {
  const lineCounter = new LineCounter()
  const { document, fault } = compose(text, lineCounter)
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset)
    return { line: Math.max(line, 1), column: col - (line === 1 && offset > 0 && text.startsWith('\uFEFF') ? 1 : 0) }
  }
  const placeOf = (path: KeyPath): Place => placeAt(offsetOf(document.contents, path))
  const failed = ({ offset, message }: YamlFault): ParsedYaml => ({
    document,
    placeOf,
    data: undefined,
    faults: [{ ...placeAt(offset), message }],
  })

  if (fault) return failed(fault)
  try {
    return { document, placeOf, data: dataIn(document.contents, text, isText), faults: [] }
  } catch (error) {
    if (error instanceof YamlFault) return failed(error)
    throw error
  }
}

/** For a file of data, where no key says what it holds. */
export function parseYamlData(text: string): ParsedYaml {
  return parseYaml(text, (_path, _data, spelling) => isCode(spelling))
}

function explain({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const line =
    text.slice(Math.max(text.lastIndexOf('\n', offset - 1) + 1, offset - 1000), offset + 1000).split('\n', 1)[0] ?? ''
  if (code === 'TAB_AS_INDENT') return 'This line is indented with a tab. YAML needs spaces.'
  if (line.startsWith('```')) return 'Remove the lines of ``` around the YAML.'
  if (/^[ -]*\u00A0|:\u00A0/.test(line)) return 'This line has a no-break space, where YAML needs an ordinary one.'
  if (/\{\{|\{secrets:/.test(line.replace(/"(\\.|[^"\\])*"|'[^']*'/g, ''))) return QUOTE_HELP
  if (code === 'MULTILINE_IMPLICIT_KEY') return 'This is not valid YAML. A key needs a colon and a space after it.'
  if (code === 'BLOCK_AS_IMPLICIT_KEY')
    return 'This is not valid YAML. Check the indentation, and put quotes around text that has ": " in it.'
  return `This is not valid YAML: ${message}.`
}

function offsetOf(root: unknown, path: KeyPath): number {
  let node = root
  let offset = (isNode(root) && root.range?.[0]) || 0
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined
    node = isSeq(node) ? node.items[Number(key)] : pair?.value
    const marked = pair?.key ?? node
    if (!isNode(marked) || !marked.range) break
    offset = marked.range[0]
  }
  return offset
}
