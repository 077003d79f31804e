import type { FileRecord } from '../files/record.ts'
import { answersCaller } from '../steps/traits.ts'
import type { RunEvent, RunStart } from './events.ts'

/** What a run answers its caller with. The headers' names are in lower case. */
export type Reply = { status: number; headers: Record<string, string>; body: string | FileRecord }

/** The name of the record that holds it. Whoever waits reads that from the journal, in any process and at any time. */
export const REPLY_RECORD = 'reply-to-caller'

export function replyIn(event: RunEvent): Reply | undefined {
  return event.type === 'recorded' && event.name.endsWith(`:${REPLY_RECORD}`) ? (event.value as Reply) : undefined
}

export function mayReply({ workflows }: Pick<RunStart, 'workflows'>): boolean {
  return Object.values(workflows).some(({ nodes }) => nodes.some(answersCaller))
}
