import { filesOfPin } from '#shared/debug/pinned-outputs.ts'
import { Refusal } from '#shared/errors.ts'
import { filesInInputs } from '#shared/files/inputs.ts'
import { filesInText, safeName } from '#shared/files/record.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { Store } from '../../store/store.ts'

/**
 * Call this in the transaction that stores a run. Only a person attaches files to a text: in one from a command or
 * another program, a file's record is outside JSON.
 */
export function giveFiles({ files, pins }: Store, start: RunStart): void {
  const { origin, reuses, workspace, workflow } = start
  const run = `run ${start.run}` as const
  const typed = filesInInputs(start.workflows[workflow]?.inputs ?? [], start.inputs)
  const isPerson = origin === 'canvas' || origin === 'chat'
  const given = reuses ? [] : [...typed, ...(isPerson ? filesInText(start.input) : [])]
  if (reuses) files.share(`run ${reuses.run}`, run)
  if (isPerson || origin === 'api') files.share('upload', run, given)

  const pinned = Object.values(start.pins ?? {}).flatMap(filesOfPin)
  for (const { key } of pinned.length > 0 ? pins.list(workspace, workflow) : []) files.share(`pin ${key}`, run, pinned)

  // A model would get only the record of such a file, and answer all the same.
  const lacking = given.find((file) => !files.has(run, file))
  if (lacking)
    throw new Refusal(`${safeName(lacking.name)} was not handed in, or is no longer kept. Give the file again.`)
}
