import { BrowserWindow, ipcMain } from 'electron'
import { CALLS, type Channel, type Handlers, type Reply } from '#shared/api.ts'
import { Refusal, toFailure, toStored } from '#shared/errors.ts'
import { logError } from '../service/app/log.ts'
import { faultText, type Service } from '../service/service.ts'
import { PAGE } from './pages.ts'

const TASK_WINDOW_CALLS: Channel[] = [
  'tasks.get',
  'tasks.keepDraft',
  'tasks.answer',
  'signIns.start',
  'signIns.finish',
  'signIns.cancel',
  'files.preview',
  'desktop.openFile',
  'desktop.saveFileAs',
  'desktop.closeWindow',
]

const NOTICE_WINDOW_CALLS: Channel[] = ['desktop.notices', 'desktop.openNotice', 'desktop.closeNotice']

/** Answers the window's calls. The window is not trusted: what it sends is checked first. */
export function answerCalls(
  { workspaces }: Service,
  handlersFor: (caller: BrowserWindow | null) => Handlers<Channel>,
): void {
  ipcMain.handle('call', async (event, channel: Channel, given: unknown): Promise<Reply> => {
    try {
      if (!event.senderFrame?.url.startsWith(PAGE) || !Object.hasOwn(CALLS, channel))
        throw new Refusal('There is no such call.')
      if (event.senderFrame.url.includes('?task=') && !TASK_WINDOW_CALLS.includes(channel))
        throw new Refusal('A task’s window cannot make this call.')
      if (event.senderFrame.url.includes('?notices') && !NOTICE_WINDOW_CALLS.includes(channel))
        throw new Refusal('The window of notifications cannot make this call.')
      const input = CALLS[channel].input.parse(given)
      if ('workspace' in input && input.workspace !== undefined) {
        input.workspace = workspaces.now(input.workspace)
        if (!workspaces.isKnown(input.workspace))
          throw new Refusal(`${input.workspace} has not been opened as a workspace.`)
      }
      // The compiler cannot see that this input was parsed for this very channel.
      return { value: await handlersFor(BrowserWindow.fromWebContents(event.sender))[channel](input as never) }
    } catch (error) {
      if (!(error instanceof Refusal)) logError(`The call ${channel}`, error)
      return { ...toStored(toFailure(error)), error: faultText(error) }
    }
  })
}
