import { call } from '../api.ts'
import { useChat } from '../chat/store.ts'
import { useEditor } from '../editor/store.ts'
import { useShownRun } from '../runs/shown-run.ts'
import { useOpenFileText } from '../studio/agents/file-text.ts'
import { menuEntries } from './commands.ts'
import { usePlace } from './place.ts'

const PAUSE_MS = 100

/** Gives the system's menu the commands, and greys out those that cannot be run now. */
export function keepMenuCurrent(): Promise<void> {
  let sent = ''
  let isDue = false
  async function send(): Promise<void> {
    const entries = menuEntries()
    isDue = false
    if (JSON.stringify(entries) === sent) return
    sent = JSON.stringify(entries)
    await call('desktop.setMenu', { entries })
  }
  for (const store of [usePlace, useEditor, useShownRun, useChat, useOpenFileText])
    store.subscribe(() => {
      if (!isDue) setTimeout(send, PAUSE_MS)
      isDue = true
    })
  return send()
}
