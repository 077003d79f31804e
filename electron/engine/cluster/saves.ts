import { hash, randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { codeOf, Refusal } from '#shared/errors.ts'
import type { SaveLog } from '#shared/run/saves.ts'

/** What the last save to a file has left. */
export type LastSave = { copy: string; runner: string; size: number }
export type Hold = <R>(
  name: string,
  signal: AbortSignal,
  work: (noted: { note?: LastSave }) => Promise<R>,
) => Promise<R>

/** The same for runners that mount one folder, and different for a copy of it, which has other inodes. */
function copyOf(workspace: string): string {
  const folder = path.join(workspace, '.agents/.cluster')
  const file = path.join(folder, 'folder')
  fs.mkdirSync(folder, { recursive: true })
  try {
    fs.writeFileSync(file, randomUUID(), { flag: 'wx' })
    fs.writeFileSync(path.join(folder, '.gitignore'), '*\n')
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
  return hash('sha1', `${fs.readFileSync(file, 'utf8')} ${fs.statSync(file).ino}`, 'base64url')
}

const sizeOf = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0

/** Saves to one file take turns across runners, and rows are never spread over several copies of it. */
export function clusterSaveLog(log: SaveLog, workspace: string, runner: string, hold: Hold): SaveLog {
  return {
    begin: (...given) => log.begin(...given),
    unsettled: (file) => log.unsettled(file),
    settle: (...given) => log.settle(...given),
    // The runner that began it has taken its log with it.
    outcomeOf: (id) => (log.outcomeOf(id) === 'done' ? 'done' : 'unknown'),
    inTurn: ({ target, file, isAppend }, signal, save) =>
      hold(`save ${target.toLowerCase()}`, signal, async (noted) => {
        const [copy, last] = [copyOf(workspace), noted.note]
        if (isAppend && last && last.copy !== copy && sizeOf(file) < last.size) {
          throw new Refusal(
            `Nothing was added to ${target}, since its latest rows are in the copy of the workspace on ${last.runner}, and not in the one on ${runner}. Mount one folder on all runners, or copy that file here.`,
          )
        }
        const result = await save()
        noted.note = { copy, runner, size: sizeOf(file) }
        return result
      }),
  }
}
