import type { Cause } from './errors.ts'
import { withAttached } from './files/inputs.ts'
import { filesIn } from './files/record.ts'
import type { RunStatus } from './run/events.ts'
import type { StepStatus } from './run/state.ts'
import type { Usage } from './run/usage.ts'
import type { Field } from './schema/fields.ts'
import type { StepType } from './steps/registry.ts'
import type { JsonObject } from './value.ts'

/** An agent's turn in a chat is a run of one step, under this name. The capital keeps it from being a workflow's. */
export const AGENT_TURN = 'Chat'

/** What a run is called, given its workflow. */
export function runName(workflow: string): string {
  return workflow === AGENT_TURN ? workflow : `/${workflow}`
}

/** As `/refund 2/5`. */
export function runProgress({
  workflow,
  stepsOver,
  steps,
}: {
  workflow: string
  stepsOver: number
  steps: number
}): string {
  return workflow === AGENT_TURN ? workflow : `/${workflow} ${stepsOver}/${steps}`
}

export interface ChatListing {
  id: string
  title: string
  updated: number
  /** Set while one of its turns has not ended. */
  status: 'running' | 'waiting' | null
}

/** What a person sent, and the run that answers it. */
export interface Turn {
  run: string
  text: string
  inputs: JsonObject
  status: RunStatus
}

/** What is in the box: the text, and the controls of a workflow's typed inputs. */
export type ChatDraft = { text: string; entries: JsonObject }

/** The entry that holds the files which go with the message itself. */
export const ATTACHED = 'attached'

export function draftText({ text, entries }: ChatDraft): string {
  return withAttached(text, filesIn(entries[ATTACHED]))
}

/** What can follow a slash. */
export interface SlashCommand {
  name: string
  kind: 'workflow' | 'command'
  description: string
  inputs: Field[]
  /** Why it cannot run. */
  problem: string | null
}

export interface NoteLine {
  kind: 'tool' | 'answer' | 'notice' | 'warning'
  text: string
}

export interface StepLine {
  kind: 'step'
  path: string
  type: StepType
  heading: string
  /** Whether a model speaks in it, which makes it a turn of its own. */
  isAgent: boolean
  status: StepStatus
  /** How far its list is, as `3/8`, or its long work, in words. */
  progress: string | null
  wakeAt: number | null
  /** What happened in it, in order: remarks, tool calls, answers, its items and the steps of workflows that it called. */
  lines: Line[]
  /** An agent's answer, or as much as it has written. */
  said: Said | null
  error: string | null
}

/** What an agent wrote before it called a tool. */
export interface RemarkLine {
  kind: 'remark'
  text: string
}

export type Line = NoteLine | RemarkLine | StepLine

export interface Said {
  text: string
  isJson: boolean
}

/** A run as the chat tells it. */
export interface Transcript {
  workflow: string
  status: RunStatus
  lines: Line[]
  /** How many earlier steps are left out of a long run. */
  omitted: number
  /** The ids of its open tasks. */
  tasks: string[]
  /** The output, unless the last agent has just said it. */
  result: Said | null
  error: string | null
  cause?: Cause
  usage: Usage
}

/** The name and the input of `/name input`. A message that begins with a path, as `/etc/hosts`, is only a message. */
export function splitSlash(message: string): { name: string; input: string } | undefined {
  const [, name, input = ''] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(message.trim()) ?? []
  return name === undefined ? undefined : { name: name.toLowerCase(), input }
}
