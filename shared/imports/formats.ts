import { isObject, type Json } from '../value.ts'

// Telling the formats apart. Every check loads this, so it imports no importer.

/** Each as a sentence names it. */
export const FORMATS = {
  'agent-spec': 'an agent spec',
  agency: 'an Agency workflow',
  prometheus: 'a Prometheus template',
  routes: 'a Response Condition’s list of routes',
} as const
export type Format = keyof typeof FORMATS

export const ROUTE_HEADING = /^route\s*(\d+)\s*:?$/i

function isTemplate(value: Json): boolean {
  return (
    isObject(value) && Array.isArray(value.steps) && value.steps.some((step) => isObject(step) && 'skill_id' in step)
  )
}

/** A list of routes looks like YAML, but a value such as `ERROR:` makes it none. */
export function isRouteList(text: string): boolean {
  const [firstLine = ''] = text.trimStart().split(/[\r\n]/, 1)
  return ROUTE_HEADING.test(firstLine.trim())
}

export function formatOf(data: Json | undefined): Format | undefined {
  if (Array.isArray(data)) return data.some(isTemplate) ? 'prometheus' : undefined
  if (!isObject(data) || 'nodes' in data) return undefined
  if (isObject(data.agent) && 'workflow' in data.agent) return 'agent-spec'
  if (Array.isArray(data.workflow) && data.workflow.some((step) => isObject(step) && 'step' in step))
    return 'agent-spec'
  if (isObject(data.workflow) ? 'format' in data.workflow : 'format' in data && 'steps' in data) return 'agency'
  return isTemplate(data) || Array.isArray(data.workflows) ? 'prometheus' : undefined
}

/** What `check`, `run` and the editor say of such a file. Undefined if it is in none of these formats. */
export function howToImport(text: string, data: Json | undefined, file: string): string | undefined {
  const format = isRouteList(text) ? 'routes' : formatOf(data)
  if (!format) return undefined
  const quoted = /^[\w./-]+$/.test(file) ? file : `"${file}"`
  return `This file is ${FORMATS[format]}, not a Stepwell workflow. Import it first, with \`stepwell import ${quoted}\` or File › Import in the app.`
}
