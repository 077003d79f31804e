import type { RunSummary, TaskSummary } from '#shared/api.ts'
import { runName } from '#shared/chat.ts'
import { failuresNotice, named, onlyItemsFailed, withSubject } from '#shared/run/notices.ts'
import { isInShownChat } from '../chat/store.ts'
import { call } from '../core/api.ts'
import { useLocation } from '../core/location.ts'
import { goTo, openWorkspace, showView } from '../core/navigation.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { showReceipt, showRuns } from '../runs/run-filters.ts'
import { answerInDialog } from '../tasks/TaskDialog.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { gatheringToast } from '../ui/toasts.tsx'

/** What the run panel or the chat is showing needs no toast as well. */
export function isOnScreen(run: string): boolean {
  if (isInShownChat(run)) return true
  return useSelectedRun.getState().id === run && ['studio', 'runs'].includes(useLocation.getState().view)
}

export const tellOfFailure = gatheringToast<RunSummary>((failed, all) => {
  const { run, workspace, workflow } = failed
  const { title, body } = failuresNotice(all)
  const mark = all.some(onlyItemsFailed) ? '' : 'failed'
  // The receipt lists the failed items with their causes, and offers to go on from them.
  const open = (): Promise<void> =>
    onlyItemsFailed(failed)
      ? openWorkspace(workspace).then(() => showReceipt(run))
      : goTo({ view: 'run', workspace, workflow, run })
  const action =
    all.length > 1
      ? { label: 'Show', run: () => openWorkspace(workspace).then(() => showRuns({ mark })) }
      : { label: 'Open', run: open }
  const isStale = async (): Promise<boolean> => all.every((one) => isOnScreen(one.run))
  return { title, message: body, icon: <StatusGlyph status="failed" />, action, isStale }
})

export const tellOfTask = gatheringToast<TaskSummary>(({ id, workflow, subject, title }, all) => ({
  icon: <StatusGlyph status="waiting" />,
  // Once one is answered, the count is wrong.
  isStale: async () => (await Promise.all(all.map((task) => call('tasks.get', { id: task.id })))).some((task) => !task),
  ...(all.length > 1
    ? {
        title: `${all.length} new tasks`,
        message: named(all.toReversed().map((task) => task.subject)) || title,
        action: { label: 'Answer', run: () => showView('tasks') },
      }
    : {
        title: `${runName(workflow)} needs you`,
        message: withSubject(subject, title),
        action: { label: 'Answer', run: () => answerInDialog(id) },
      }),
}))
