import { z } from 'zod'
import type { Json } from '../value.ts'
import { counted, grouped } from '../wording.ts'
import { gives, text, workflow } from './call.ts'

// What a workflow keeps from one run to the next.

export interface KeptValue {
  name: string
  updated: number
  value: Json
}

/** The items of one step, which `name` is the id of. `held` has those of the runs that are under way. */
export interface KeptItems {
  name: string
  updated: number
  dealt: number
  held: { run: string; count: number }[]
}

export interface WorkflowState {
  values: KeptValue[]
  items: KeptItems[]
  conversations: KeptValue[]
}

/** One thing that is kept, in words. */
export interface StateLine {
  part: keyof WorkflowState
  kind: string
  name: string
  text: string
  updated: number
}

export function stateLines(
  { values, items, conversations }: WorkflowState,
  brief: (value: Json) => string,
): StateLine[] {
  return [
    ...items.map(({ name, updated, dealt, held }): StateLine => {
      const others = held.map(({ run, count }) => `${grouped(count)} held by run ${run}`)
      const text = [`${counted(dealt, 'item')} dealt with`, ...others].join(', ')
      return { part: 'items', kind: 'Items', name, text, updated }
    }),
    ...values.map(({ value, ...kept }): StateLine => ({ part: 'values', kind: 'Value', text: brief(value), ...kept })),
    ...conversations.map(({ value, ...kept }): StateLine => {
      const text = counted(Array.isArray(value) ? value.length : 0, 'message')
      return { part: 'conversations', kind: 'Conversation', text, ...kept }
    }),
  ]
}

export type KeptMessage = { role: 'user' | 'assistant'; content: string }

export const STATE_CALLS = {
  /** Empty if there is none under that name. */
  'state.conversation': gives<KeptMessage[]>()({ ...workflow, key: text }),
  'state.list': gives<StateLine[]>()(workflow),
  /** All of it, or `only` one thing. */
  'state.forget': gives<void>()({
    ...workflow,
    only: z.strictObject({ part: z.enum(['values', 'items', 'conversations']), name: text }).optional(),
  }),
}
