import { app, Notification } from 'electron'
import type { RunSummary, TaskSummary } from '#shared/api.ts'
import { runName } from '#shared/chat.ts'
import { failuresNotice, tasksNotice, withSubject } from '#shared/run/notices.ts'
import { excerpt } from '#shared/wording.ts'
import type { Service } from '../service/service.ts'
import { settingsOrDefaults } from '../service/workflows/workspace-info.ts'
import type { NoticeWindow } from './notice-window.ts'
import { assetFile, type Windows } from './windows.ts'

/** A list may open a task for each of a thousand items, and they are told of together. */
const GATHER_MS = 250
const MOST_TOLD_SINGLY = 3
const LONGEST_BODY = 200

/** Linux's notification servers read the body as markup. */
function asText(text: string): string {
  const short = excerpt(text, LONGEST_BODY)
  return process.platform === 'linux'
    ? short.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
    : short
}

/** Tells the person of new tasks, failed runs and halted workers, wherever they are. */
export function showNotifications(
  { supervisor, tasks, triggers, phone }: Service,
  windows: Windows,
  notices: NoticeWindow,
): void {
  // A notification that nothing refers to is collected, and its click is then lost.
  const showing = new Map<string, { notification?: Notification; task?: string }>()
  let gathered: TaskSummary[] = []
  /** Those that the person has not looked at. One notification tells of them all. */
  let failures: RunSummary[] = []
  let isFailureDue = false

  function notify(key: string, title: string, body: string, open: () => void, task?: string): void {
    const notification = Notification.isSupported()
      ? new Notification({ title, body: asText(body), icon: assetFile('icon.png') })
      : undefined
    const shown = { notification, task }
    // macOS refuses those of an unsigned app, and a Linux desktop may have nothing that shows them.
    const showOwn = (): void => {
      if (showing.get(key) === shown) notices.show({ key, title, body: excerpt(body, LONGEST_BODY), open })
    }
    showing.get(key)?.notification?.close()
    showing.set(key, shown)
    if (!notification) showOwn()
    else
      notification
        .on('click', open)
        .on('show', () => notices.close(key))
        .on('failed', showOwn)
        .show()
  }

  function withdraw(key: string): void {
    showing.get(key)?.notification?.close()
    showing.delete(key)
    notices.close(key)
  }

  function tellOfTasks(): void {
    const opened = gathered.filter(({ id }) => tasks.get(id))
    gathered = []
    const how = settingsOrDefaults().appearance.workflow_tasks
    if (how === 'off' || opened.length === 0) return
    // Each small window is a process, and a list's tasks may come one by one.
    if (opened.length + (how === 'show' ? windows.tasksShown : 0) > MOST_TOLD_SINGLY) {
      const open = (): void => windows.show({ view: 'tasks' })
      if (how === 'show') open()
      else if (!windows.isInFront) notify('tasks', 'Stepwell needs you', tasksNotice(tasks.count(), opened), open)
      return
    }
    for (const task of opened) {
      const { id, workflow, subject, title } = task
      if (how === 'show') windows.showTask(id)
      else if (windows.isInFront) windows.tellMain({ topic: 'task-opened', task })
      else notify(id, `${runName(workflow)} needs you`, withSubject(subject, title), () => windows.showTask(id), id)
    }
  }

  function forgetFailures(): void {
    if (!isFailureDue) failures = []
  }

  function tellOfFailures(): void {
    isFailureDue = false
    const latest = failures.at(-1)
    if (!latest || !supervisor.isOn) return
    const { run, workspace, workflow } = latest
    const { title, body } = failuresNotice(failures)
    notify('failures', title, body, () => {
      forgetFailures()
      windows.show({ view: 'run', workspace, workflow, run })
    })
  }

  function noteFailure(summary: RunSummary): void {
    if (windows.isInFront) {
      windows.tellMain({ topic: 'run-failed', run: summary })
      return
    }
    failures.push(summary)
    if (!isFailureDue) setTimeout(tellOfFailures, GATHER_MS)
    isFailureDue = true
  }

  supervisor.on('run-failed', noteFailure)
  app.on('browser-window-focus', forgetFailures)
  triggers.scheduler.on('notice', (notice) => {
    const { workspace, title, message } = notice
    if (windows.isInFront) windows.tellMain({ topic: 'triggers', notice })
    else notify(`${workspace}/${title}`, title, message, () => windows.show({ view: 'triggers', workspace }))
  })
  phone.on('fault', (message) => {
    if (message) notify('phone', 'Stepwell cannot reach your phone', message, () => windows.show({ view: 'tasks' }))
    else withdraw('phone')
  })
  supervisor.on('tasks-opened', (opened) => {
    if (gathered.length === 0) setTimeout(() => supervisor.isOn && tellOfTasks(), GATHER_MS)
    gathered = gathered.concat(opened)
  })
  supervisor.on('tasks', () => {
    for (const [key, { task }] of showing) if (task && !tasks.get(task)) withdraw(key)
  })
}
