import { Refusal } from '../errors.ts'
import { parseYaml } from '../flow/file/yaml.ts'
import { isCode } from '../flow/file/yaml-data.ts'
import { isObject } from '../value.ts'
import { allOf, counted, excerpt } from '../wording.ts'
import { type Found, nameFrom, type Surroundings } from './draft.ts'
import { detectInData, detectInText, type Format, importFormats, isStepwellWorkflow } from './formats.ts'
import { Entry, SourceFault } from './source.ts'
import { fileOf, type WorkflowFile } from './writing.ts'

export interface Converted extends WorkflowFile {
  id: string
  /** The name that it gets, unless that is taken. */
  name: string
  warnings: string[]
}

/** A fault in one workflow hides none of the others in its source. */
export type Conversion = Converted | { id: string; fault: string }

const MOST_WARNINGS = 60
const MOST_WORKFLOWS = 500
const KNOWN = `Stepwell imports ${allOf(Object.values(importFormats).map(({ hint }) => hint))}.`

async function find(text: string, surroundings: Surroundings): Promise<{ format: Format; found: Found[] }> {
  const plain = detectInText(text)
  if (plain) return { format: plain.name, found: await plain.convert(text, surroundings) }
  const { data, faults, placeOf } = parseYaml(
    text,
    (path, _data, spelling) =>
      isCode(spelling) || (path.at(-1) === 'version' && path.filter((key) => typeof key === 'string').length <= 2),
  )
  if (faults[0]) {
    const line = text.split('\n').findIndex((words) => /^\s*\/[/*]/.test(words)) + 1
    const isComment = line > 0 && Math.abs(line - faults[0].line) <= 1
    throw isComment
      ? new SourceFault('JSON cannot have comments. Remove this one.', { line, column: 1 })
      : new SourceFault(faults[0].message, faults[0])
  }
  const root = new Entry(data, { placeOf, warnings: [] })
  const format = detectInData(data)
  if (!format) {
    if (isStepwellWorkflow(data))
      throw new Refusal('This is a Stepwell workflow already. Copy it to .agents/workflows/<name>.flow.yaml.')
    if (isObject(data) && 'name' in data && 'skills' in data) throw new Refusal('This agent’s card lists no workflows.')
    return root.fail(`${root.given ? 'This is in no known format.' : 'The file is empty.'} ${KNOWN}`)
  }
  return { format: format.name, found: await format.convert(root, surroundings) }
}

function convert({ id, entry, read }: Found, format: Format): Conversion {
  try {
    const draft = read(entry)
    const all = entry.warnings
    const more = all.length - MOST_WARNINGS
    const warnings = more > 0 ? [...all.slice(0, MOST_WARNINGS), `${counted(more, 'more warning')} not shown.`] : all
    return { id: draft.id, name: nameFrom(draft.id), ...fileOf(draft, importFormats[format].title, warnings), warnings }
  } catch (error) {
    if (error instanceof Refusal) return { id: excerpt(id, 100), fault: error.message }
    throw error
  }
}

/** Turns a source's text into workflow files' texts. Throws a Refusal if it holds no workflow that we know. */
export async function convertSource(
  text: string,
  surroundings: Surroundings,
): Promise<{ format: Format; conversions: Conversion[] }> {
  const { format, found } = await find(text, surroundings)
  if (found.length > MOST_WORKFLOWS)
    throw new Refusal(`One source can hold ${counted(MOST_WORKFLOWS, 'workflow')} at most.`)
  return { format, conversions: found.map((one) => convert(one, format)) }
}
