import fs from 'node:fs/promises'
import { hasTemplate } from '#shared/expr/template.ts'
import { fileFormats, formatOf } from '#shared/file-formats.ts'
import type { Step, Workflow } from '#shared/flow/file/workflow.ts'
import { plainNumber } from '#shared/plain-number.ts'
import { shapeOfSample } from '#shared/schema/sample.ts'
import { listOf, recordOf, type Shape } from '#shared/schema/shape.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { isObject, type Json, mapValues } from '#shared/value.ts'
import { isLocalDate } from '../../connectors/documents/csv-dates.ts'
import { numberReadings } from '../../connectors/documents/csv-numbers.ts'
import { ruleAgainst } from '../../connectors/read-rules.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { settingsOrDefaults } from './workspace-info.ts'

const LARGEST_BYTES = 2 * 1024 * 1024
/** Of a longer file with a record on each line, the start will do. */
const HEAD_BYTES = 60_000
const READING_MS = 3000
const MOST_KEPT = 200

const kept = new Map<string, Promise<Shape | undefined>>()

/** Marks the columns that hold numbers or dates as text. Codes such as 007 are none. */
function withUntypedColumns(shape: Shape, rows: Json, step: string, typed: string[]): Shape {
  if (!Array.isArray(rows) || shape.kind !== 'list' || shape.item.kind !== 'record') return shape
  const fields = mapValues(shape.item.fields, (field, column): Shape => {
    if (field.kind !== 'string' || typed.includes(column)) return field
    const cells = rows.map((row) => String((isObject(row) && row[column]) || '').trim()).filter(Boolean)
    if (cells.length > 0 && cells.every(isLocalDate)) return { ...field, untypedDate: { step, column } }
    const odd = cells.filter((cell) => plainNumber(cell) === undefined)
    const isAmount = (cell: string): boolean =>
      !/^\+?\d+$/.test(cell) && numberReadings(cell).some((reading) => reading !== undefined)
    return cells.length > 0 && odd.every(isAmount) ? { ...field, untyped: { step, column, odd: odd[0] } } : field
  })
  return listOf(recordOf(fields))
}

async function headOf(file: string): Promise<Uint8Array> {
  await using handle = await fs.open(file)
  const { buffer } = await handle.read(Buffer.alloc(HEAD_BYTES))
  return buffer.subarray(0, buffer.lastIndexOf('\n') + 1)
}

async function sampleOf(workspace: string, { id, type, settings }: Step): Promise<Shape | undefined> {
  const reading = stepDefinitions[type].readsFile?.(settings)
  if (!reading || hasTemplate(reading.name) || hasTemplate(reading.sheet ?? '')) return undefined
  const format = formatOf(reading.name)
  const place = fileInWorkspace(workspace, reading.name)
  const { ask, deny } = settingsOrDefaults().permissions
  const hasData = fileFormats[format].saves === 'data' || format === 'yaml'
  if (!hasData || ruleAgainst([...ask, ...deny], place)) return undefined
  const stats = await fs.stat(place.file)
  const isCut = (format === 'csv' || format === 'jsonl') && stats.size > HEAD_BYTES
  if (!stats.isFile() || (!isCut && stats.size > LARGEST_BYTES)) return undefined

  async function read(document: NonNullable<typeof reading>): Promise<Shape> {
    const { readDocument } = await import('../../connectors/documents/read-document.ts')
    const bytes = await (isCut ? headOf(place.file) : fs.readFile(place.file))
    const signal = AbortSignal.timeout(READING_MS)
    const { data } = await readDocument({ ...document, bytes }, signal).catch((error) => {
      // The computer may only have been busy, so the next look tries again.
      if (signal.aborted) kept.delete(key)
      throw error
    })
    const typed = (document.fields ?? []).map(({ name }) => name)
    return format === 'csv' ? withUntypedColumns(shapeOfSample(data), data, id, typed) : shapeOfSample(data)
  }
  const key = JSON.stringify([place.file, stats.size, stats.mtimeMs, id, reading])
  if (kept.size >= MOST_KEPT) kept.clear()
  if (!kept.has(key)) kept.set(key, read(reading))
  return kept.get(key)
}

/** By step, the shape of the data in the file that it names outright. A file that cannot be read is the run's to report. */
export async function fileSamples(workspace: string, { nodes }: Workflow): Promise<Record<string, Shape>> {
  const samples: [string, Shape][] = []
  for (const step of nodes) {
    const sample = await sampleOf(workspace, step).catch(() => undefined)
    if (sample) samples.push([step.id, step.for_each === undefined ? sample : listOf(sample)])
  }
  return Object.fromEntries(samples)
}
