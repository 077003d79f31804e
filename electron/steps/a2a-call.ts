import { present, Refusal } from '#shared/errors.ts'
import { refuseFiles } from '#shared/files/access.ts'
import { filesOfValue } from '#shared/files/record.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { isObject, type Json, own, toText } from '#shared/value.ts'
import type { AgentMessage } from '../connectors/a2a/agent-call.ts'
import type { Executor, Preflight } from './executor.ts'
import { admitSite, prepareCall } from './reaching.ts'

const QUESTION_FORM = simpleForm(
  { send: 'Send', cancel: 'Cancel its task' },
  [{ id: 'reply', component: 'TextField', label: 'Your reply', variant: 'longText', value: { path: '/reply' } }],
  { reply: '' },
)

/** Leaves out each key whose template gave null, at any depth. What a template put in is sent as it is. */
function withoutMissing(filled: Json, written: Json | undefined): Json {
  if (Array.isArray(filled) && Array.isArray(written))
    return filled.map((item, at) => withoutMissing(item, written[at]))
  if (!isObject(filled) || !isObject(written)) return filled
  const kept = Object.entries(filled).filter(([key, item]) => item !== null || own(written, key) === null)
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutMissing(item, own(written, key))]))
}

export const a2aCall: Executor<'a2a_call'> = async (context, settings) => {
  const { revealed, call } = await prepareCall(context, settings)
  const { instructions = context.input.text, data, skill, ...agent } = revealed
  const found = filesOfValue({ text: instructions, data: data ?? null })
  refuseFiles(
    context.files,
    found,
    'cannot be sent to a remote agent. Put a Parse step before this one, and send its text.',
  )
  await admitSite(agent, call)
  const { sendToAgent, waitForAgent, cancelAgentTask } = await import('../connectors/a2a/agent-call.ts')
  const { admitAgent } = await import('../connectors/a2a/card.ts')
  // A question in the middle of sending would leave the message looking cut off.
  await context.record('admitted', () => admitAgent(agent, call).then(() => true))

  let message: AgentMessage = {
    text: instructions,
    data: withoutMissing(data ?? null, context.rawSettings.data),
    skill,
  }
  for (let turn = 1; ; turn += 1) {
    // From the settings, since the first message has its secrets filled in.
    const details = [
      { label: 'Its text', text: turn > 1 ? message.text : (settings.instructions ?? context.input.text) },
      {
        label: 'Its data',
        text: turn > 1 ? '' : toText(withoutMissing(settings.data ?? '', context.rawSettings.data)),
      },
    ]
    const taken = await context.recordOnce(`send:${turn}`, { action: `A message to ${settings.url}`, details }, () =>
      sendToAgent(agent, message, call),
    )
    const reply =
      taken.state === 'working'
        ? await context.record(`wait:${turn}`, () => waitForAgent(agent, taken.task, call))
        : taken
    if (reply.state === 'done') return { text: reply.text, data: reply.data }

    const answer = await context.ask(`question:${turn}`, async () => ({
      kind: 'form',
      title: reply.question || 'The remote agent needs more input',
      note: `The agent at ${settings.url} asks this, and gets your reply.`,
      details: reply.data === null ? [] : [{ label: 'Its data', text: JSON.stringify(reply.data, null, 2) }],
      form: QUESTION_FORM,
    }))
    if (answer?.action !== 'send') {
      // The step fails as it was asked to, whether or not the agent listens.
      await context.record(`cancel:${turn}`, () =>
        cancelAgentTask(agent, reply.task, call).then(
          () => true,
          () => false,
        ),
      )
      throw new Refusal('The remote agent’s task was cancelled.')
    }
    message = { text: toText(answer.reply ?? ''), task: reply.task }
  }
}

export const checkAgent: Preflight<'a2a_call'> = async (context, settings) => {
  const { revealed, call } = await prepareCall(context, settings)
  await admitSite(revealed, call)
  const { checkAgentSkill } = await import('../connectors/a2a/card.ts')
  await context.record('card', () => checkAgentSkill(revealed, present(settings.skill), call).then(() => null))
}
