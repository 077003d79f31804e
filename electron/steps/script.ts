import { describeCommand, findScript, hashOfScript } from '../connectors/scripts/skills.ts'
import type { Executor } from './executor.ts'

export const script: Executor<'script'> = async (context, { skill, script: name, args = [] }) => {
  const { workspace, input } = context
  const found = findScript(workspace, skill, name)
  const command = describeCommand(found, args, input.text)
  await context.permit({ kind: 'script', target: found.target, version: hashOfScript(found) }, async () => [
    { label: 'The command', text: command },
  ])
  const { runScript } = await import('../connectors/scripts/run-script.ts')
  return context.recordOnce('run', command, () =>
    runScript({ workspace, script: found, args, input: input.text }, context.signal),
  )
}
