import { formatDuration, parseDuration } from '../../duration.ts'
import * as schemas from '../../schema/schemas.ts'
import type { Setting, Settings } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isObject, type Json, type JsonObject, mapValues, own, toText } from '../../value.ts'
import { STEP_KEYS, WORKFLOW_KEYS } from './keys.ts'
import type { Workflow } from './workflow.ts'

// The way back from a workflow as it runs to what its file says.

const PERIODS = { s: 1000, min: 60_000, h: 3_600_000, d: 86_400_000 }

function durationText(ms: number): string {
  return parseDuration(formatDuration(ms)) === ms ? formatDuration(ms) : `${ms} ms`
}

function rateText(gap: number): string {
  const [unit, ms] = Object.entries(PERIODS).find(([, ms]) => ms / Math.round(ms / gap) === gap) ?? []
  return ms ? `${Math.round(ms / gap)}/${unit}` : `1/${durationText(Math.max(1, Math.round(gap)))}`
}

function writtenValue(setting: Setting | undefined, value: Json): Json {
  if (typeof value === 'number' && setting?.schema === schemas.duration) return durationText(value)
  if (typeof value === 'number' && setting?.schema === schemas.rate) return rateText(value)
  if (!isObject(value)) return value
  const parts = setting?.parts ?? own(setting?.variants ?? {}, toText(value.type ?? ''))?.parts
  return parts ? written(parts, value) : value
}

function written(settings: Settings, values: JsonObject): JsonObject {
  return mapValues(values, (value, key) => writtenValue(own(settings, key), value))
}

/** What a file holds that reads as this workflow. */
export function fileDataOf({ nodes, edges, ...rest }: Workflow): JsonObject {
  return {
    ...written(WORKFLOW_KEYS, rest),
    nodes: nodes.map(({ id, type, settings, ...common }) => ({
      id,
      type,
      ...written(STEP_KEYS, common),
      ...written(stepDefinitions[type].settings, settings),
    })),
    edges,
  }
}
