import { z } from 'zod'
import { parseYaml } from '../flow/file/yaml.ts'
import { text, whole } from '../schema/schemas.ts'
import {
  type Complain,
  choice,
  number,
  plainText,
  readSettings,
  type Settings,
  type ValuesOf,
} from '../schema/setting.ts'
import { MODEL_HELP, splitModel } from '../settings.ts'
import { isObject, type JsonObject, type KeyPath } from '../value.ts'
import { checks, toolChecks } from './tools.ts'

// The Markdown files under .agents: YAML front matter, and then a body in plain words.

export const AGENT_FILE_KINDS = ['agents', 'skills', 'rules', 'guardrails'] as const
export type AgentFileKind = (typeof AGENT_FILE_KINDS)[number]

export const AGENT_FOLDERS: Record<AgentFileKind, string> = {
  agents: '.agents/agents',
  skills: '.agents/skills',
  rules: '.agents/rules',
  guardrails: '.agents/guardrails',
}

/** Where a new file of that name goes, from the top of the workspace. */
export function agentFilePath(kind: AgentFileKind, name: string): string {
  return `${AGENT_FOLDERS[kind]}/${name}${kind === 'skills' ? '/SKILL.md' : '.md'}`
}

export const USUAL_TURNS = 20

const description = plainText({ label: 'Description' })
const TEMPERATURE_HELP = 'needs a number from 0 to 2.'
const BLOCK = { value: 'block', label: 'Block', help: 'The step fails.' } as const
const WARN = { value: 'warn', label: 'Warn', help: 'The step goes on, and Events says so.' } as const

export const FRONT_MATTER = {
  agents: {
    name: plainText({ label: 'Name', help: 'What steps call it. Left out, it is the file’s name.' }),
    description,
    default_model: {
      ...plainText({ label: 'Model', placeholder: 'The one in Settings' }, 'model'),
      schema: text.refine(splitModel, MODEL_HELP),
    },
    tools: toolChecks({ label: 'Tools', placeholder: 'Files and web_fetch' }),
    temperature: number(
      { label: 'Temperature', placeholder: 'The model’s own' },
      z.number(TEMPERATURE_HELP).min(0, TEMPERATURE_HELP).max(2, TEMPERATURE_HELP),
    ),
    max_tokens: number({ label: 'Most tokens in a reply', placeholder: 'The model’s own' }, whole(1, 10_000_000)),
    max_turns: number({ label: 'Most turns', placeholder: String(USUAL_TURNS) }, whole(1, 1000)),
  },
  skills: { name: plainText({ label: 'Name' }), description },
  rules: {
    description,
    action: choice({ label: 'When it is broken' }, [
      WARN,
      { value: 'revise', label: 'Revise', help: 'The agent is asked once to mend its answer.' },
      BLOCK,
    ]),
    when: choice({ label: 'When it is judged', placeholder: 'Only where a step names it' }, [
      { value: 'after_agent', label: 'After every answer' },
    ]),
    agents: {
      ...checks({ label: 'Agents', placeholder: 'All' }, (_, { agents }) => agents),
      names: 'agents',
      shownIf: ({ when }: JsonObject) => when !== undefined,
    },
  },
  guardrails: {
    description,
    builtin: choice({ label: 'Built-in check', placeholder: 'None: a model judges' }, [
      { value: 'secrets', label: 'Secrets', help: 'Finds keys and tokens by their look, with no model.' },
    ]),
    stage: choice({ label: 'What it looks at' }, [
      { value: 'output', label: 'The answer' },
      { value: 'input', label: 'The input' },
      { value: 'tool_result', label: 'What tools give' },
    ]),
    action: choice({ label: 'When it does not hold' }, [
      BLOCK,
      WARN,
      { value: 'redact', label: 'Redact', help: 'What the built-in check finds is taken out.' },
    ]),
  },
} satisfies Record<AgentFileKind, Settings>

export interface FileProblem {
  line: number
  /** The key that it is about. */
  key?: string
  /** The key under that one, as `timeout` is under `limits`. */
  part?: string
  message: string
}

export interface AgentFile<K extends AgentFileKind = AgentFileKind> {
  /** Keys that are wrong are left out. */
  values: Partial<ValuesOf<(typeof FRONT_MATTER)[K]>>
  body: string
  problems: FileProblem[]
}

/**
 * `head + matter + fence + body` is the text, with LF for any line end that is CR alone. `matter` is undefined where
 * there is none, or it is never closed.
 */
export function splitFrontMatter(written: string): { head: string; matter?: string; fence: string; body: string } {
  const source = written.replace(/\r(?!\n)/g, '\n')
  const [opening = '', mark = '', line] = /^(\uFEFF?)(---[ \t]*\r?\n)?/.exec(source) ?? []
  const rest = source.slice(opening.length)
  const closing = line ? /^---[ \t]*(\r?\n|$)/m.exec(rest) : null
  if (!closing) return { head: mark, fence: '', body: source.slice(mark.length) }
  const [fence] = closing
  return { head: opening, matter: rest.slice(0, closing.index), fence, body: rest.slice(closing.index + fence.length) }
}

export interface FrontMatter<S extends Settings> {
  values: Partial<ValuesOf<S>>
  /** Every key as it is written. Undefined if they cannot be read. */
  given: JsonObject | undefined
  body: string
  problems: FileProblem[]
  /** Adds to `problems`. */
  complain: Complain
}

export function readFrontMatter<S extends Settings>(settings: S, source: string): FrontMatter<S> {
  const { matter, body: rest } = splitFrontMatter(source)
  const body = rest.replaceAll('\r\n', '\n').trim()
  const { data, faults, placeOf } = parseYaml(matter ?? '')
  const problems: FileProblem[] = faults.map(({ line, message }) => ({ line: line + 1, message }))
  const complain = (path: KeyPath, message: string): void => {
    problems.push({
      line: placeOf(path).line + 1,
      key: String(path[0]),
      ...(typeof path[1] === 'string' && { part: path[1] }),
      message,
    })
  }
  if (matter === undefined && /^---[ \t]*\r?\n/.test(rest))
    problems.push({ line: 1, message: 'The front matter is never closed. End it with a line of ---.' })
  if (data !== undefined && data !== null && !isObject(data))
    problems.push({ line: 2, message: 'The front matter needs keys with values, as in "description: …".' })

  const given = problems.length > 0 ? undefined : isObject(data) ? data : {}
  // Other programs read these files too, and keep keys of their own in them.
  const known = Object.entries(isObject(data) ? data : {}).filter(([key]) => Object.hasOwn(settings, key))
  const values = readSettings(settings, Object.fromEntries(known), given || isObject(data) ? complain : () => undefined)
  return { values, given, body, problems, complain }
}

export function readAgentFile<K extends AgentFileKind>(kind: K, source: string): AgentFile<K> {
  const { values, body, problems, complain } = readFrontMatter<Settings>(FRONT_MATTER[kind], source)
  if (values.action === 'redact' && !values.builtin)
    complain(['action'], 'Only "builtin: secrets" can redact. Use block or warn.')
  if (problems.length === 0 && body === '' && (kind === 'rules' || (kind === 'guardrails' && !values.builtin))) {
    const { head, matter, fence } = splitFrontMatter(source)
    const line = `${head}${matter ?? ''}${fence}`.split('\n').length
    problems.push({ line, message: 'Say in plain words what must hold, under the front matter.' })
  }
  return { values: values as AgentFile<K>['values'], body, problems }
}
