import fs from 'node:fs'
import { shell } from 'electron'
import { Refusal } from '#shared/errors.ts'
import { writeWhole } from '../workspace/writing.ts'

export async function openWithSystem(file: string): Promise<void> {
  const fault = await shell.openPath(file)
  if (fault) throw new Refusal(`${file} could not be opened: ${fault}`)
}

/** For a file of Stepwell's own, which is made if it is not there yet. */
export async function openOwnFile(file: string): Promise<void> {
  if (!fs.existsSync(file)) writeWhole(file, '')
  await openWithSystem(file)
}
