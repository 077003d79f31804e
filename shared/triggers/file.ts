import { z } from 'zod'
import { type FileProblem, readFrontMatter, splitFrontMatter } from '../agents/files.ts'
import { messageOf } from '../errors.ts'
import type { TriggerLimits } from '../run/events.ts'
import * as schemas from '../schema/schemas.ts'
import { choice, duration, group, number, plainText, required, toggle, unlisted } from '../schema/setting.ts'
import type { JsonObject } from '../value.ts'
import { Schedule } from './schedule.ts'
import { isZone, ZONE_HELP } from './zones.ts'

export const TRIGGER_FOLDER = '.agents/workers'
export const TRIGGER_KINDS = ['schedule', 'watch', 'webhook'] as const

export function triggerPath(name: string): string {
  return `${TRIGGER_FOLDER}/${name}/WORKER.md`
}

const GLOB_HELP = 'needs a glob inside the workspace, such as inbox/*.pdf.'
const trimmed = schemas.text.transform((typed) => typed.trim())

export const TRIGGER_KEYS = {
  workflow: required({
    ...plainText({ label: 'Workflow' }),
    schema: trimmed.transform((name) => name.replace(/^\//, '')),
  }),
  schedule: plainText({ label: 'When' }),
  timezone: { ...plainText({ label: 'Time zone' }), schema: trimmed.refine(isZone, ZONE_HELP) },
  catch_up: choice({ label: 'After sleep or downtime' }, [
    { value: 'once', label: 'Run once, late' },
    { value: 'none', label: 'Wait for the next time' },
  ]),
  watch: {
    ...plainText({ label: 'Files' }),
    schema: trimmed.refine((glob) => !/^([/\\!]|~[/\\]|[a-z]:[/\\])|(^|[/\\{,])\.\.([/\\},]|$)/i.test(glob), GLOB_HELP),
  },
  webhook: toggle({ label: 'Webhook' }),
  inputs: unlisted('Inputs', schemas.keysAndValues),
  permissions: unlisted(
    'May do without asking',
    z.preprocess((rules) => (typeof rules === 'string' ? [rules] : rules), schemas.listOf(schemas.rule)),
  ),
  limits: group(
    { label: 'Limits' },
    {
      max_cost_usd: number({ label: 'Cost limit ($)', placeholder: 'None' }, schemas.dollars),
      timeout: duration({ label: 'Time limit', placeholder: 'None' }),
    },
  ),
}

export type TriggerSource =
  { kind: 'schedule'; schedule: Schedule; catchesUp: boolean } | { kind: 'watch'; glob: string } | { kind: 'webhook' }

export interface TriggerFile {
  workflow: string | undefined
  /** Undefined where it cannot be read. */
  source: TriggerSource | undefined
  /** Undefined for the computer's. */
  zone: string | undefined
  input: string
  inputs: JsonObject
  permissions: string[]
  limits: TriggerLimits
  /** A trigger that has any starts nothing. */
  problems: FileProblem[]
}

/** Unknown keys are other programs', but one that is ours in another spelling would lose a limit or a zone unseen. */
function meantBy(key: string): string | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[-_ ]|s$/g, '')
  if (Object.hasOwn(TRIGGER_KEYS, key)) return undefined
  if (Object.hasOwn(TRIGGER_KEYS.limits.parts ?? {}, key)) return `"${key}" belongs under "limits".`
  const known = Object.keys(TRIGGER_KEYS).find((name) => bare(name) === bare(key))
  return known && `Write "${key}" as "${known}".`
}

export function readTriggerFile(text: string): TriggerFile {
  const { values, given, body, problems, complain } = readFrontMatter(TRIGGER_KEYS, text)
  const { workflow, schedule, timezone, catch_up, watch, webhook, inputs = {}, permissions = [], limits } = values
  const starred = text.split(/\r\n?|\n/).findIndex((line) => /^(schedule|watch): +\*/.test(line))
  if (starred >= 0 && !given) {
    problems.splice(0, problems.length, { line: starred + 1, message: 'Put quotes around a value that begins with *.' })
  }
  if (given && splitFrontMatter(text).matter === undefined) {
    const message = 'Begin the file with a line of ---, then its keys such as "workflow", and another line of ---.'
    problems.splice(0, problems.length, { line: 1, key: 'workflow', message })
  }
  for (const key of Object.keys(given ?? {})) {
    const message = meantBy(key)
    if (message) complain([key], message)
  }

  const sources: TriggerSource[] = []
  try {
    if (schedule !== undefined)
      sources.push({ kind: 'schedule', schedule: new Schedule(schedule, timezone), catchesUp: catch_up !== 'none' })
  } catch (error) {
    complain(['schedule'], messageOf(error))
  }
  if (watch !== undefined) sources.push({ kind: 'watch', glob: watch })
  if (webhook) sources.push({ kind: 'webhook' })
  const [source, second] = sources
  if (second)
    complain([second.kind], `A worker has one of "schedule", "watch" and "webhook". Make another for "${second.kind}".`)
  if (!source && problems.length === 0)
    problems.push({ line: 1, message: 'Say what starts it, with one of "schedule", "watch" and "webhook: true".' })

  const ownLimits = { time: limits?.timeout, cost: limits?.max_cost_usd }
  return { workflow, source, zone: timezone, input: body, inputs, permissions, limits: ownLimits, problems }
}

export function problemLine({ line, message }: FileProblem): string {
  return `Line ${line}: ${message}`
}
