import { stringify } from 'yaml'
import { contentOf, isReply } from '#shared/content.ts'
import { Refusal } from '#shared/errors.ts'
import { type FormatName, formatOf, unsavable } from '#shared/file-formats.ts'
import { parseYamlData } from '#shared/flow/file/yaml.ts'
import { isObject, isSame, type Json, type JsonObject, jsonOf, parseJson } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { writeCsvText, writeRecords, writeRows } from './csv-write.ts'
import type { Formatting } from './define.ts'

const MARKDOWN = /^(## \S.*\n\n|\|? *:?-{3,}:? *\|)/m

/** Each keeps the value's own text where that is in its format already, with its layout and comments. */
const WRITERS: Partial<Record<FormatName, (content: Json, job: Formatting) => string>> = {
  csv: toCsv,
  json: toJson,
  jsonl: toJsonLines,
  yaml: toYaml,
}

/** The text of a file of that name, or with `append` what is added to it. */
export function formatDocument(job: Formatting): string {
  const fault = unsavable(job.name, job.append)
  if (fault) throw new Refusal(fault)
  return WRITERS[formatOf(job.name)]?.(contentOf(job.value), job) ?? job.value.text
}

function parsed(text: string): Json | undefined {
  try {
    return parseJson(text)
  } catch {
    return undefined
  }
}

function misfit(name: string, takes: string, content: Json): Refusal {
  const given = typeof content === 'string' ? `the text "${excerpt(content)}"` : excerpt(JSON.stringify(content))
  const cure =
    typeof content === 'string' && MARKDOWN.test(content)
      ? 'Where several links meet, their data is lost: give each a Save of its own, or put Merge lists before this one.'
      : 'Extract picks records out of a text, and a .md or .txt file takes anything.'
  return new Refusal(`${name} takes ${takes}, but the step got ${given}. ${cure}`)
}

function dataOf(content: Json, name: string, takes: string): Json {
  const data = typeof content === 'string' ? jsonOf(content) : content
  if (data === null) throw misfit(name, takes, content)
  return data
}

function toJson(content: Json, { name, value: { text } }: Formatting): string {
  if (typeof content === 'string' && parsed(content) !== undefined) return content
  if (isSame(parsed(text), content)) return text
  return `${JSON.stringify(dataOf(content, name, 'JSON'), null, 2)}\n`
}

function toJsonLines(content: Json, { name, value }: Formatting): string {
  const lines = (typeof content === 'string' ? content : value.text).split(/\r?\n/).filter((line) => line.trim())
  const values = lines.map(parsed)
  const isOneList = values.length === 1 && Array.isArray(values[0])
  const isLines =
    typeof content === 'string' ? !isOneList && !values.includes(undefined) : isSame(values as Json[], content)
  if (isLines) return lines.map((line) => `${line}\n`).join('')
  const data = dataOf(content, name, 'a record or a list')
  return (Array.isArray(data) ? flattened(data) : [data]).map((item) => `${JSON.stringify(item)}\n`).join('')
}

function toYaml(content: Json, { name, value: { text }, append }: Formatting): string {
  if (typeof content === 'string') return content
  if (append) throw new Refusal(`Data cannot be added to the end of ${name}. Add it to a .jsonl or a .csv file.`)
  return isSame(parseYamlData(text).data, content)
    ? text
    : stringify(content, { version: '1.1', aliasDuplicateObjects: false })
}

/** A repeated step gives a list for each of its items. */
function flattened(list: Json[]): Json[] {
  return list.every((item) => isObject(item) || (Array.isArray(item) && item.every(isObject))) ? list.flat() : list
}

function toCsv(content: Json, job: Formatting): string {
  const table = tableIn(content, job)
  if (typeof table === 'string') return writeCsvText(table, job.name, job.style)
  return table.every(isObject) ? writeRecords(table, job.name, job.style) : writeRows(table, job.name, job.style)
}

/** What goes to a file of rows: records, lists, or text that is CSV. */
export function tableIn(content: Json, { name, value }: Formatting): JsonObject[] | Json[][] | string {
  const data = typeof content === 'string' ? jsonOf(content) : content
  const list = Array.isArray(data) ? flattened(data) : [data]
  const inner = isReply(value.data) && isObject(data) && Object.keys(data).find((key) => isTable(data[key]))
  if (inner)
    throw new Refusal(
      `The reply has its rows under "${inner}", and would be one cell of ${name}. Set the step’s input to {{ incoming.data.body.${inner} }}, or to {{ incoming.data.body }} if one row is what you want.`,
    )
  if (list.every(isObject)) return list
  if (list.every(Array.isArray)) return list
  const text = typeof content === 'string' ? content : list.join('\n') === value.text ? value.text : undefined
  if (text === undefined || MARKDOWN.test(text)) throw misfit(name, 'records, or text that is CSV', content)
  return text
}

function isTable(value: Json | undefined): boolean {
  return Array.isArray(value) && value.length > 0 && value.every(isObject)
}
