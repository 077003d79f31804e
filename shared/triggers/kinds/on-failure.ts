import { naming, textList } from '../../schema/setting.ts'
import { listOf, NUMBER, orNull, recordOf, STRING } from '../../schema/shape.ts'
import { oneOf } from '../../wording.ts'
import { defineTriggerKind } from '../definition.ts'

export const ANY_WORKFLOW = '*'

const MAYBE = orNull(STRING)

/** A list may be one line with commas, and a workflow may have its slash. */
export function workflowsListed(written: readonly string[]): string[] {
  return written.flatMap((line) => line.split(',')).flatMap((name) => name.trim().replace(/^\//, '') || [])
}

export const onFailure = defineTriggerKind({
  label: 'A failure',
  description: 'Starts it when another workflow fails, to send an alert.',
  icon: 'alarm',
  keys: { on_failure: naming('workflows', textList({ label: 'When this fails' })) },
  form: 'workflows',
  missing: 'Choose the workflows whose failures start it.',
  awaited: 'When a run fails',
  input: 'event',
  shape: recordOf({
    run: MAYBE,
    workflow: MAYBE,
    step: MAYBE,
    error: STRING,
    input: STRING,
    subject: STRING,
    worker: MAYBE,
    count: NUMBER,
    runs: listOf(STRING),
  }),
  read({ on_failure = [] }) {
    const names = workflowsListed(on_failure)
    return names.length === 0 ? undefined : { only: names.includes(ANY_WORKFLOW) ? undefined : names }
  },
  needs: ({ only }) => ({ workflows: only }),
  describe: ({ only }) => `When ${only ? oneOf(only.map((name) => `/${name}`)) : 'any workflow'} fails`,
  subject: ({ input }) => input.split('\n')[0],
})
