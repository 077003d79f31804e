import { replaceFiles, safeName } from '#shared/files/record.ts'
import { describeCommand, findScript, hashOfScript } from '../connectors/scripts/skills.ts'
import type { Executor } from './executor.ts'

export const script: Executor<'script'> = async (context, { skill, script: name, args = [] }) => {
  const { workspace, input, files } = context
  const found = findScript(workspace, skill, name)
  // Any other record reaches the script as it is written, so whoever approves has to see all of it.
  const shown = (text: string): string =>
    replaceFiles(text, (file) => (files.has(file) ? safeName(file.name) : JSON.stringify(file)))
  const command = describeCommand(found, args.map(shown), shown(input.text))
  await context.permit({ kind: 'script', target: found.target, version: hashOfScript(found) }, async () => [
    { label: 'The command', text: command },
  ])
  const { runScript } = await import('../connectors/scripts/run-script.ts')
  const { withFilesAsPaths } = await import('../connectors/scripts/file-paths.ts')
  return context.recordOnce('run', command, () =>
    withFilesAsPaths(files, [input.text, ...args], ([text = '', ...rest]) =>
      runScript({ workspace, script: found, args: rest, input: text, files }, context.signal),
    ),
  )
}
