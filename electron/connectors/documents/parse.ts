import path from 'node:path'
import { messageOf, Refusal } from '#shared/errors.ts'
import { parseYamlData } from '#shared/flow/file/yaml.ts'
import type { Field } from '#shared/schema/fields.ts'
import { type Json, parseJson } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { readCsv } from './csv-read.ts'

type Parser = (text: string, name: string, fields: readonly Field[], warn: (message: string) => void) => Json

const PARSERS = new Map<string, Parser>([
  ['.json', readJson],
  ['.jsonl', readJsonLines],
  ['.ndjson', readJsonLines],
  ['.yaml', readYaml],
  ['.yml', readYaml],
  ['.csv', readCsv],
  ['.tsv', readCsv],
])

export function parserFor(name: string): Parser | undefined {
  return PARSERS.get(path.extname(name).toLowerCase())
}

export function parseDocument({ text, name, fields }: { text: string; name: string; fields: readonly Field[] }): {
  data: Json
  warnings: string[]
} {
  const warnings: string[] = []
  return { data: parserFor(name)?.(text, name, fields, (message) => warnings.push(message)) ?? null, warnings }
}

function readJson(text: string, name: string): Json {
  try {
    return parseJson(text)
  } catch (error) {
    throw new Error(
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
