import { hash } from 'node:crypto'
import { Refusal } from '#shared/errors.ts'
import { replaceFiles, safeName } from '#shared/files/record.ts'
import { variableFault } from '#shared/steps/script.ts'
import { withMaskedErrors } from '../connectors/masking.ts'
import { describeCommand, findScript, hashOfScript } from '../connectors/scripts/skills.ts'
import type { Executor } from './executor.ts'
import { prepareCall } from './reaching.ts'

export const script: Executor<'script'> = async (context, { skill, script: name, args = [], env = [] }) => {
  const { workspace, input, files } = context
  const found = findScript(workspace, skill, name)
  // Any other record reaches the script as it is written, so whoever approves has to see all of it.
  const shown = (text: string): string =>
    replaceFiles(text, (file) => (files.has(file) ? safeName(file.name) : JSON.stringify(file)))
  const command = describeCommand(found, args.map(shown), shown(input.text))
  const fault = env.map((variable) => variableFault(variable.name)).find(Boolean)
  if (fault) throw new Refusal(fault)
  // A variable such as NODE_OPTIONS changes what runs, so a yes holds only for these.
  const code = hashOfScript(found)
  const version = env.length > 0 ? hash('sha256', JSON.stringify([code, context.rawSettings.env])) : code
  const variables = env.map((variable) => `${variable.name}=${variable.value}`).join('\n')
  await context.permit({ kind: 'script', target: found.target, version }, async () => [
    { label: 'The command', text: command },
    // The command has only the start of a long input, on one line.
    ...(command.includes(JSON.stringify(shown(input.text)).slice(1, -1))
      ? []
      : [{ label: 'Its input', text: shown(input.text) }]),
    ...(variables ? [{ label: 'Its variables', text: variables }] : []),
  ])
  const { revealed, call, permitSecrets } = await prepareCall(context, { env }, env.length > 0 ? context.secrets : [])
  await permitSecrets(`the script ${found.target} #${code.slice(0, 32)}`, `the script ${found.target}`)
  const given = Object.fromEntries(revealed.env.map((variable) => [variable.name, variable.value]))

  const { runScript } = await import('../connectors/scripts/run-script.ts')
  const { withFilesAsPaths } = await import('../connectors/scripts/file-paths.ts')
  return context.recordOnce('run', command, () =>
    withFilesAsPaths(files, [input.text, ...args], ([text = '', ...rest]) =>
      withMaskedErrors(call, () =>
        runScript(
          { workspace, script: found, args: rest, input: text, files, env: given, mask: call.mask },
          call.signal,
        ),
      ),
    ),
  )
}
