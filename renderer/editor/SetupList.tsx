import { Cable, CalendarClock, FolderPlus, KeyRound, LogIn, type LucideIcon, Mail, Sparkles, X } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { SetupItem } from '#shared/api/gallery.ts'
import { addConnection } from '../connections/ConnectionDialog.tsx'
import { announce, call, useCall } from '../core/api.ts'
import { keyOf } from '../core/editor-file.ts'
import type { OpenFile } from '../core/editor-store.ts'
import { usePreferences } from '../core/preferences.ts'
import { askForSecret } from '../secrets/SecretList.tsx'
import { signIn } from '../secrets/SignIn.tsx'
import { showSettings } from '../settings/sections.ts'
import { switchTrigger } from '../triggers/actions.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import './setup.css'

/** Its list shows until all is done, or it is closed. */
export function showSetup(file: OpenFile, isShown = true): void {
  usePreferences.setState(({ settingUp }) => ({
    settingUp: [...settingUp.filter((key) => key !== keyOf(file)), ...(isShown ? [keyOf(file)] : [])],
  }))
}

export function moveSetup(file: OpenFile, name: string): void {
  usePreferences.setState(({ settingUp }) => ({
    settingUp: settingUp.map((key) => (key === keyOf(file) ? keyOf({ ...file, name }) : key)),
  }))
}

async function makeFolder(workspace: string, folder: string): Promise<void> {
  await call('workspaces.makeFolder', { workspace, folder })
  announce({ topic: 'workflows' })
}

function lineOf(
  item: SetupItem,
  workspace: string,
): [icon: LucideIcon, need: string, action: string, run: () => unknown] {
  switch (item.kind) {
    case 'model':
      return [Sparkles, 'A model', 'Choose one', () => showSettings('Models')]
    case 'mailbox':
      return [Mail, 'A mail account', 'Add one', () => showSettings('Mail')]
    case 'connection':
      return [Cable, `The connection ${item.name}`, 'Add it', () => addConnection(undefined, undefined, item)]
    case 'sign_in':
      return [
        LogIn,
        `A sign-in to ${item.name}`,
        'Sign in',
        () => signIn({ workspace, kind: 'connection', name: item.name }),
      ]
    case 'secret':
      return [KeyRound, `The secret ${item.name}`, 'Set it', () => askForSecret(item.name)]
    case 'folder':
      return [
        FolderPlus,
        `The folder ${item.name.replace(/\/$/, '')}`,
        'Make it',
        () => makeFolder(workspace, item.name),
      ]
    case 'worker':
      return [CalendarClock, `The worker ${item.name}`, 'Switch it on', () => switchTrigger(item.name, true)]
  }
}

function Items({ file }: { file: OpenFile }): ReactNode {
  const { data: items } = useCall('workflows.setup', file, 'workflows', 'settings', 'triggers', 'tasks')
  const isDone = items?.length === 0
  useEffect(() => {
    if (isDone) showSetup(file, false)
  }, [isDone, file])
  if (!items || isDone) return null
  return (
    <section className="setup" aria-label="Left to set up">
      <header className="row">
        <h2 className="grow">Left to set up</h2>
        <IconButton icon={X} label="Close this list" onClick={() => showSetup(file, false)} />
      </header>
      <ul>
        {items.map((item) => {
          const [Icon, need, action, run] = lineOf(item, file.workspace)
          return (
            <li key={need} className="row">
              <Icon />
              <span className="grow one-line">{need}</span>
              <Button aria-description={need} onClick={run}>
                {action}
              </Button>
            </li>
          )
        })}
      </ul>
    </section>
  )
}

/** What a workflow that was made from a template still needs. */
export function SetupList({ file }: { file: OpenFile }): ReactNode {
  return usePreferences(({ settingUp }) => settingUp.includes(keyOf(file))) && <Items file={file} />
}
