import { Refusal } from '#shared/errors.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { decide } from '#shared/permissions/decide.ts'
import { type Effect, findRule, formatEffect } from '#shared/permissions/effects.ts'
import { strictest } from '#shared/permissions/modes.ts'
import type { Detail, Task } from '#shared/run/events.ts'
import { lineOf, type Work } from '#shared/run/state.ts'
import type { JsonObject } from '#shared/value.ts'
import { readSettings, workspaceMode } from '../workspace/settings.ts'
import type { JobHost } from './job.ts'

const VERBS = { read: 'Read', write: 'Write', web: 'Connect to', mcp: 'Call', script: 'Run', email: 'Send mail to' }

type Ask = (name: string, request: () => Promise<Omit<Task, 'id'>>) => Promise<JsonObject | null>

/** Returns if the effect may happen. The settings are read afresh, so a rule added while a run waits holds for it. */
export async function permit(
  { run, store }: JobHost,
  work: Work,
  effect: Effect,
  ask: Ask,
  describe?: () => Promise<Detail[]>,
): Promise<void> {
  const named = formatEffect(effect)
  for (const part of lineOf(work)) {
    const declared = part.kind === 'frame' && part.graph.workflow.effects
    if (declared && !findRule(declared, effect))
      throw new Refusal(`${named} is not among the "effects" of /${part.name}.`)
  }

  const { workspace, rules: own } = run.start
  const settings = readSettings()
  const { allow, ask: asking, deny } = settings.permissions
  const mode = strictest(work.frame.mode, workspaceMode(settings, workspace))
  const rules = { allow: [...allow, ...own.allow], ask: [...asking, ...own.ask], deny: [...deny, ...own.deny] }
  const decision = decide(effect, {
    mode,
    rules,
    remembered: effect.kind !== 'read' && store.approvals.has(workspace, named),
  })
  if (decision.verdict === 'refuse') throw new Refusal(`${named} is refused. ${decision.reason}`)

  // Not named by the try: an answer holds for the later tries too, and a no stands even if a rule has since said yes.
  const name = `permit:${named}`
  if (decision.verdict === 'allow' && !work.records?.has(name)) return
  const { reason = '', canRemember = false } = decision.verdict === 'ask' ? decision : {}
  const answer = await ask(name, async () => ({
    kind: 'approval',
    title: `${VERBS[effect.kind]} ${effect.target}?`,
    note: `${reason} The mode is ${mode}.`,
    details: (await describe?.()) ?? [],
    form: simpleForm({ approve: 'Approve', ...(canRemember && { always: 'Always allow' }), reject: 'Reject' }),
    ...(canRemember && { effect: named }),
  }))
  if (answer?.action === 'reject') throw new Refusal(`${named} was rejected.`)
}
