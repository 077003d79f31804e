import { isObject, type Json } from '../value.ts'
import { agency } from './agency/format.ts'
import { agentSpec } from './agent-spec/format.ts'
import type { ImportFormat } from './definition.ts'
import { prometheus } from './prometheus/format.ts'
import { routes } from './routes/format.ts'

// The first that recognises a source reads it.
export const importFormats = {
  'agent-spec': agentSpec,
  agency,
  prometheus,
  routes,
} satisfies Record<string, ImportFormat>

export type Format = keyof typeof importFormats
const FORMATS = Object.keys(importFormats) as Format[]

export const FORMAT_LABELS = FORMATS.map((name) => importFormats[name].label)

type Detected<Reads> = Extract<ImportFormat, { reads: Reads }> & { name: Format }

export function detectInText(text: string): Detected<'text'> | undefined {
  for (const name of FORMATS) {
    const format = importFormats[name]
    if (format.reads === 'text' && format.detect(text)) return { ...format, name }
  }
  return undefined
}

/** Other systems have `nodes` too, but join them by `connections`. */
export function isStepwellWorkflow(data: Json | undefined): boolean {
  return isObject(data) && 'nodes' in data && !('connections' in data)
}

export function detectInData(data: Json | undefined): Detected<'data'> | undefined {
  if (data === undefined || isStepwellWorkflow(data)) return undefined
  for (const name of FORMATS) {
    const format = importFormats[name]
    if (format.reads === 'data' && format.detect(data)) return { ...format, name }
  }
  return undefined
}

/** What `check`, `run` and the editor say of such a file. Undefined if it is in none of these formats. */
export function howToImport(text: string, data: Json | undefined, file: string): string | undefined {
  const format = detectInText(text) ?? detectInData(data)
  if (!format) return undefined
  const quoted = /^[\w./-]+$/.test(file) ? file : `"${file}"`
  return `This file is ${format.title}, not a Stepwell workflow. Import it first, with \`stepwell import ${quoted}\` or File › Import in the app.`
}
