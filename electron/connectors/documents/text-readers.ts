import { messageOf, Refusal, StepwellError } from '#shared/errors.ts'
import type { FormatName } from '#shared/file-formats.ts'
import { parseYamlData } from '#shared/flow/file/yaml.ts'
import { LIMITS } from '#shared/limits.ts'
import { type Json, parseJson } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { decode } from '../../workspace/files.ts'
import { readCsv } from './csv-read.ts'
import type { Reader, Source } from './define.ts'
import { sizeOf } from './reading.ts'

/** The readers that need no library of their own, which the main process uses for short texts. */
export const TEXT_READERS = {
  text: withText(() => null),
  csv: withText((text, { name, fields = [], note }) => readCsv(text, name, fields, (why) => note('warning', why))),
  json: withText((text, { name }) => readJson(text, name)),
  jsonl: withText((text, { name }) => readJsonLines(text, name)),
  yaml: withText((text, { name }) => readYaml(text, name)),
  oldOffice: onlyIfText(
    'is in an old format of Office. Open it there, and save it as .docx or .xlsx. To pass it on unread, set "as" to file.',
  ),
  binary: onlyIfText('is of a kind that Stepwell cannot read. Save a copy as a PDF, a CSV file or text.'),
} satisfies Partial<Record<FormatName, Reader>>

const LONGEST_IN_PLACE: Partial<Record<FormatName, number>> = { text: Infinity, json: 1_000_000, yaml: 16_000 }

/** About what each gets through in 30 ms. */
export function longestInPlace(format: FormatName): number {
  return LONGEST_IN_PLACE[format] ?? 64_000
}

function withText(parse: (text: string, source: Source) => Json): Reader {
  return (source) => {
    const text = source.text()
    return { text, data: parse(text, source) }
  }
}

/** Many programs export a page or a table of text as .xls or .doc, and a .db may be text too. */
function onlyIfText(fault: string): Reader {
  return ({ name, content, encoding, bytes }) => {
    const text = sizeOf({ ...content, name }) > LIMITS.outputBytes ? undefined : decode(bytes(), encoding || undefined)
    if (text === undefined || text.includes('\0')) throw new Refusal(`${name} ${fault}`)
    return { text, data: null }
  }
}

function readJson(text: string, name: string): Json {
  try {
    return parseJson(text)
  } catch (error) {
    throw new StepwellError(
      `${name} is not valid JSON: ${text.trim() === '' ? 'it is empty' : excerpt(messageOf(error), 200)}.`,
    )
  }
}

function readJsonLines(text: string, name: string): Json {
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() === '' ? [] : [readJson(line.trim(), `Line ${index + 1} of ${name}`)]))
}

function readYaml(text: string, name: string): Json {
  const { data = null, faults } = parseYamlData(text.replace(/\r\n?/g, '\n'))
  const [fault] = faults
  if (fault) throw new Refusal(`${name}, line ${fault.line}: ${fault.message}`)
  return data
}
