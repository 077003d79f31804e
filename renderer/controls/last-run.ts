import { create } from 'zustand'
import type { RunSummary } from '#shared/api.ts'
import type { Surroundings } from '#shared/assist/assistant.ts'
import { call, coalesced, onChangeEvent } from '../core/api.ts'
import { useEditor } from '../core/editor-store.ts'
import { useSelectedRun } from '../core/selected-run.ts'

// The run whose data expressions are tried on: the one that is shown, or else the workflow's latest.

const useLatest = create<Partial<Pick<RunSummary, 'run' | 'status'>>>(() => ({}))

const refresh = coalesced(async () => {
  const { file } = useEditor.getState()
  const [latest] = file ? await call('runs.list', { ...file, limit: 1 }) : []
  if (useEditor.getState().file === file) useLatest.setState({ run: latest?.run, status: latest?.status })
})

onChangeEvent(({ topic }) => topic === 'runs' && refresh())
useEditor.subscribe(({ file }, before) => {
  if (file === before.file) return
  useLatest.setState({ run: undefined, status: undefined })
  refresh()
})

/** Draws again when there is another, and when the latest waits or ends. */
export function useLastRun(): { run: string | undefined; status: string | undefined; isEarlier: boolean } {
  const [latest, status] = [useLatest(({ run }) => run), useLatest((state) => state.status)]
  const run = useSelectedRun(({ id }) => id) ?? latest
  return { run, status, isEarlier: latest !== undefined && run !== latest }
}

export function surroundings(): Surroundings {
  const { document, info } = useEditor.getState()
  const { id, items: chosen } = useSelectedRun.getState()
  const [run, items] = [id ?? useLatest.getState().run, Object.fromEntries(chosen)]
  return {
    file: document?.data ?? {},
    info,
    // Completion does without a run that can no longer be read.
    contents: async (site, path) =>
      run
        ? call('expressions.contents', { run, expressionSite: { ...site, items }, path: [...path] }).catch(() => null)
        : null,
  }
}
