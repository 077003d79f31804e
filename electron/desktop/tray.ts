import { app, Menu, type MenuItemConstructorOptions, Tray } from 'electron'
import { runName, runProgress } from '#shared/chat.ts'
import { counted, excerpt } from '#shared/wording.ts'
import type { Service } from '../service/service.ts'
import { assetFile, type Windows } from './windows.ts'

const MOST_LISTED = 8
const REDRAW_EVERY_MS = 300

/** A menu reads `&` as the mark of a shortcut letter. */
function label(text: string): string {
  return excerpt(text, 60).replaceAll('&', '&&')
}

/** macOS tints an image whose name ends in Template to suit its menu bar, and Windows picks a size from an .ico. */
function icon(name: 'tray' | 'tray-waiting'): string {
  const endings: Record<string, string> = { darwin: 'Template.png', win32: '.ico' }
  return assetFile(name + (endings[process.platform] ?? '.png'))
}

function quitLabel({ runs }: Service): string {
  const [running, waiting] = [runs.running().length, runs.countWaiting()]
  const underWay = [running > 0 && `${counted(running, 'run')} under way`, waiting > 0 && `${waiting} waiting`].filter(
    Boolean,
  )
  return underWay.length > 0 ? `Quit (${underWay.join(', ')}: kept for the next start)` : 'Quit'
}

function menuOf(service: Service, windows: Windows): MenuItemConstructorOptions[] {
  const { tasks, runs } = service
  const [waiting, running] = [tasks.count(), runs.running()]
  return [
    { label: 'Open Stepwell', click: () => windows.show() },
    { type: 'separator' },
    waiting > 0
      ? { label: `${counted(waiting, 'workflow task')} waiting`, click: () => windows.show({ view: 'tasks' }) }
      : { label: 'No task is waiting', enabled: false },
    ...tasks.summaries(MOST_LISTED).map(({ id, workflow, title }) => ({
      label: label(`${runName(workflow)}: ${title}`),
      click: () => windows.showTask(id),
    })),
    { type: 'separator' },
    ...running.slice(0, MOST_LISTED).map(({ run, workspace, workflow, stepsOver, steps }) => ({
      label: label(runProgress({ workflow, stepsOver, steps })),
      click: () => windows.show({ view: 'run', workspace, workflow, run }),
    })),
    { label: quitLabel(service), click: () => app.quit() },
  ]
}

/** Returns how to take it away. */
export function showTray(service: Service, windows: Windows): () => void {
  const tray = new Tray(icon('tray'))
  let shown = ''
  let timer: NodeJS.Timeout | undefined

  function redraw(): void {
    timer = undefined
    const menu = menuOf(service, windows)
    // Setting a menu closes it under the pointer, so it is set only when it differs.
    const content = JSON.stringify([
      menu,
      service.tasks.summaries(MOST_LISTED),
      service.runs.running().map(({ run }) => run),
    ])
    if (content === shown) return
    shown = content
    const waiting = service.tasks.count()
    tray.setImage(icon(waiting > 0 ? 'tray-waiting' : 'tray'))
    tray.setToolTip(waiting > 0 ? `Stepwell: ${counted(waiting, 'workflow task')} waiting` : 'Stepwell')
    tray.setContextMenu(Menu.buildFromTemplate(menu))
  }

  redraw()
  if (process.platform !== 'darwin') tray.on('click', () => windows.show())
  service.keeper.on('runs', () => {
    timer ??= setTimeout(redraw, REDRAW_EVERY_MS)
  })
  return () => {
    clearTimeout(timer)
    tray.destroy()
  }
}
