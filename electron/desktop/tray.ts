import { app, Menu, Tray } from 'electron'
import { runName, runProgress } from '#shared/chat.ts'
import { withSubject } from '#shared/run/notices.ts'
import { counted, excerpt } from '#shared/wording.ts'
import type { Service } from '../service/service.ts'
import { assetFile, type Windows } from './windows.ts'

const MOST_LISTED = 8
const LONGEST_LABEL = 90
const LONGEST_SUBJECT = 48
const REDRAW_EVERY_MS = 300

/** A menu reads `&` as the mark of a shortcut letter. */
function label(text: string): string {
  return excerpt(text, LONGEST_LABEL).replaceAll('&', '&&')
}

/** macOS tints an image whose name ends in Template to suit its menu bar, and Windows picks a size from an .ico. */
function icon(name: 'tray' | 'tray-waiting'): string {
  const endings: Record<string, string> = { darwin: 'Template.png', win32: '.ico' }
  return assetFile(name + (endings[process.platform] ?? '.png'))
}

function quitLabel(running: number, waiting: number): string {
  const underWay = [running > 0 && `${counted(running, 'run')} under way`, waiting > 0 && `${waiting} waiting`].filter(
    Boolean,
  )
  return underWay.length > 0 ? `Quit (${underWay.join(', ')}: kept for the next start)` : 'Quit'
}

/** With no label it is hidden, and with no click greyed out. */
interface Line {
  type?: 'separator'
  label?: string
  click?(): void
}

function padded(lines: Line[]): Line[] {
  return Array.from({ length: MOST_LISTED }, (_, index) => lines[index] ?? {})
}

/** Always as many, with the separators in the same places. */
function linesOf({ tasks, runs }: Service, windows: Windows): Line[] {
  const [waiting, running] = [tasks.count(), runs.running()]
  return [
    { label: 'Open Stepwell', click: () => windows.show() },
    { type: 'separator' },
    waiting > 0
      ? { label: `${counted(waiting, 'workflow task')} waiting`, click: () => windows.show({ view: 'tasks' }) }
      : { label: 'No task is waiting' },
    ...padded(
      tasks.summaries(MOST_LISTED).map(({ id, workflow, subject, title }) => ({
        label: label(`${runName(workflow)}: ${withSubject(excerpt(subject, LONGEST_SUBJECT), title)}`),
        click: () => windows.showTask(id),
      })),
    ),
    { type: 'separator' },
    ...padded(
      running.map(({ run, workspace, workflow, subject, stepsOver, steps }) => ({
        label: label([runProgress({ workflow, stepsOver, steps }), subject].filter(Boolean).join(': ')),
        click: () => windows.show({ view: 'run', workspace, workflow, run }),
      })),
    ),
    {
      label: quitLabel(running.filter(({ cluster }) => !cluster).length, runs.countWaiting()),
      click: () => app.quit(),
    },
  ]
}

/** Returns how to take it away. */
export function showTray(service: Service, windows: Windows): () => void {
  const tray = new Tray(icon('tray'))
  let lines = linesOf(service, windows)
  // Electron never frees a menu, so there is only this one, and its items are written over.
  const menu = Menu.buildFromTemplate(
    lines.map(({ type }, index) => ({ type, label: '', click: () => lines[index]?.click?.() })),
  )
  let shown = ''
  let timer: NodeJS.Timeout | undefined

  function redraw(): void {
    timer = undefined
    lines = linesOf(service, windows)
    // Setting a menu closes it under the pointer, so it is set only when it differs.
    if (JSON.stringify(lines) === shown) return
    shown = JSON.stringify(lines)
    for (const [index, item] of menu.items.entries()) {
      const { type, label = '', click } = lines[index] ?? {}
      if (!type) Object.assign(item, { label, visible: label !== '', enabled: click !== undefined })
    }
    const waiting = service.tasks.count()
    tray.setImage(icon(waiting > 0 ? 'tray-waiting' : 'tray'))
    tray.setToolTip(waiting > 0 ? `Stepwell: ${counted(waiting, 'workflow task')} waiting` : 'Stepwell')
    tray.setContextMenu(menu)
  }

  redraw()
  if (process.platform !== 'darwin') tray.on('click', () => windows.show())
  service.supervisor.on('runs', () => {
    timer ??= setTimeout(redraw, REDRAW_EVERY_MS)
  })
  return () => {
    clearTimeout(timer)
    tray.destroy()
  }
}
