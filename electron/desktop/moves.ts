import path from 'node:path'
import { dialog } from 'electron'
import { messageOf } from '#shared/errors.ts'
import type { Service } from '../service/service.ts'

/** Asks whether a folder is a missing workspace, where nothing on the disk says so. True if it has taken that one over. */
export async function offerTakeOver({ locator }: Service, folder: string): Promise<boolean> {
  const origin = locator.likelyOrigin(folder)
  if (origin === undefined) return false
  const { response } = await dialog.showMessageBox({
    type: 'question',
    title: 'Stepwell',
    message: `Was ${path.basename(folder)} moved here from ${origin}?`,
    detail: 'That workspace is missing. If this is it, its runs, workers, approvals and secrets come here.',
    buttons: ['It was moved', 'It is another workspace'],
    defaultId: 1,
    cancelId: 1,
  })
  if (response !== 0) return false
  try {
    locator.takeOver(origin, folder)
    return true
  } catch (error) {
    await dialog.showMessageBox({ type: 'error', message: 'It could not be brought here', detail: messageOf(error) })
    return false
  }
}
