import { z } from 'zod'
import { type FileProblem, readFrontMatter, splitFrontMatter } from '../agents/files.ts'
import { messageOf } from '../errors.ts'
import type { TriggerLimits } from '../run/events.ts'
import * as schemas from '../schema/schemas.ts'
import { duration, group, naming, number, plainText, required, type Settings, unlisted } from '../schema/setting.ts'
import type { Shape } from '../schema/shape.ts'
import type { JsonObject } from '../value.ts'
import { allOf } from '../wording.ts'
import type { TriggerNeeds } from './definition.ts'
import type { HookAccess } from './hook.ts'
import { isChosenByTrue, TRIGGER_KINDS, type TriggerKind, triggerDefinitions } from './registry.ts'
import type { Schedule } from './schedule.ts'
import { TIME_ZONE } from './zones.ts'

export const TRIGGER_FOLDER = '.agents/workers'

export function triggerPath(name: string): string {
  return `${TRIGGER_FOLDER}/${name}/WORKER.md`
}

/** The keys that a trigger of any kind may have. */
export const TRIGGER_KEYS = {
  workflow: required({
    ...plainText({ label: 'Workflow' }, 'workflow'),
    schema: schemas.text.transform((name) => name.trim().replace(/^\//, '')),
  }),
  timezone: TIME_ZONE,
  on: unlisted('Runs on', schemas.choice(['cluster'])),
  inputs: unlisted('Inputs', schemas.keysAndValues),
  permissions: naming(
    'permissions',
    unlisted(
      'May do without asking',
      z.preprocess((rules) => (typeof rules === 'string' ? [rules] : rules), schemas.listOf(schemas.rule)),
    ),
  ),
  limits: group(
    { label: 'Limits' },
    {
      max_cost_usd: number({ label: 'Cost limit ($)', placeholder: 'None' }, schemas.dollars),
      timeout: duration({ label: 'Time limit', placeholder: 'None' }),
    },
  ),
}

const KIND_KEYS: Settings = Object.assign({}, ...TRIGGER_KINDS.map((kind) => triggerDefinitions[kind].keys))
export const ALL_KEYS = { ...KIND_KEYS, ...TRIGGER_KEYS }

/** What starts a trigger's runs. */
export interface TriggerSource {
  kind: TriggerKind
  /** What its definition made of its keys. */
  config: unknown
  /** Differs whenever those keys do. */
  fingerprint: string
  /** In words. */
  when: string
  schedule: Schedule | undefined
  hook: HookAccess | undefined
  /** Of `trigger`, where its runs have one. */
  shape: Shape | undefined
  needs: TriggerNeeds
}

export interface TriggerFile {
  workflow: string | undefined
  /** Undefined where it cannot be read. */
  source: TriggerSource | undefined
  /** Undefined for the computer's. */
  zone: string | undefined
  isOnCluster: boolean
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
  if (Object.hasOwn(ALL_KEYS, key)) return undefined
  if (Object.hasOwn(TRIGGER_KEYS.limits.parts ?? {}, key)) return `"${key}" belongs under "limits".`
  const known = Object.keys(ALL_KEYS).find((name) => bare(name) === bare(key))
  return known && `Write "${key}" as "${known}".`
}

function sourceOf(kind: TriggerKind, values: Record<string, unknown>): TriggerSource | undefined {
  const definition = triggerDefinitions[kind]
  const config = definition.read(values)
  if (config === undefined) return undefined
  const fingerprint = JSON.stringify([
    kind,
    Object.keys(definition.keys).flatMap((key) => (key in values ? [key, values[key]] : [])),
  ])
  const needs = definition.needs?.(config) ?? {}
  const hook = definition.hook?.(config)
  const shape = definition.hook && !hook ? undefined : definition.shape
  return {
    kind,
    config,
    hook,
    shape,
    fingerprint,
    needs,
    when: definition.describe(config),
    schedule: definition.schedule?.(config),
  }
}

export function readTriggerFile(text: string): TriggerFile {
  const { values, given, body, problems, complain } = readFrontMatter(ALL_KEYS, text)
  const { workflow, on, timezone, inputs = {}, permissions = [], limits } = values
  const starred = text
    .split(/\r\n?|\n/)
    .findIndex((line) => Object.hasOwn(KIND_KEYS, /^(\w+): +\*/.exec(line)?.[1] ?? ''))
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

  const [source, second] = TRIGGER_KINDS.flatMap((kind) => {
    try {
      return sourceOf(kind, values) ?? []
    } catch (error) {
      complain([kind], messageOf(error))
      return []
    }
  })
  if (second) {
    const kinds = allOf(TRIGGER_KINDS.map((kind) => `"${kind}"`))
    complain([second.kind], `A worker has one of ${kinds}. Make another for "${second.kind}".`)
  }
  if (!source && problems.length === 0) {
    const kinds = allOf(TRIGGER_KINDS.map((kind) => (isChosenByTrue(kind) ? `"${kind}: true"` : `"${kind}"`)))
    problems.push({ line: 1, message: `Say what starts it, with one of ${kinds}.` })
  }

  if (on && source && !(source.hook || triggerDefinitions[source.kind].worksOnCluster))
    complain(
      ['on'],
      `A worker with "${source.kind}" cannot be on a cluster as it is, since it depends on one machine. Those that can have a schedule, mail, a form, or a webhook with a secret.`,
    )
  if (on && source?.schedule?.dependsOnZone && !source.schedule.zone)
    complain(['timezone'], 'On a cluster it needs a "timezone", such as Europe/Paris, since each runner has its own.')

  const ownLimits = { time: limits?.timeout, cost: limits?.max_cost_usd }
  return {
    workflow,
    source,
    zone: timezone,
    isOnCluster: on !== undefined,
    input: body,
    inputs,
    permissions,
    limits: ownLimits,
    problems,
  }
}

export function problemLine({ line, message }: FileProblem): string {
  return `Line ${line}: ${message}`
}

export function timesOf(source: TriggerSource | undefined): string | undefined {
  return source?.schedule && `${source.schedule.reading} ${source.schedule.zone}`
}
