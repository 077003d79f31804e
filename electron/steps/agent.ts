import { jsonOf } from '#shared/value.ts'
import { askModel, enclosed } from '../agents/ask-model.ts'
import type { Executor } from './executor.ts'

const SYSTEM = `You are one step of a workflow. Do what the instructions say, with the input if there is one.
Your whole reply goes to the next step, so give the result alone, with no remarks around it.`

export const agent: Executor<'agent'> = async (context, { instructions, model }) => {
  const user = context.input.text === '' ? instructions : `${instructions}\n\n${enclosed('input', context.input.text)}`
  const text = await askModel(context, {
    name: 'model:1',
    model: model ?? context.settings().model,
    system: SYSTEM,
    user,
    isShown: true,
  })
  return { text, data: jsonOf(text) }
}
