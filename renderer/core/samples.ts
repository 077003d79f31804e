import { isSame } from '#shared/value.ts'
import { call, coalesced, onChangeEvent } from './api.ts'
import { useEditor } from './editor-store.ts'
import { usePins } from './pins.ts'

// Keeps the samples in the open workflow's `info` up to date, for the check and for completion.

const PAUSE_MS = 400

export async function loadSamples(): Promise<void> {
  const { file, document } = useEditor.getState()
  if (!file || !document) return
  const { nodes = [], edges = [] } = document.data
  // The check does without them, as where a run can no longer be read.
  const samples = await call('workflows.samples', { ...file, steps: { nodes, edges } }).catch(() => ({}))
  const { file: open, info } = useEditor.getState()
  if (open === file && !isSame(samples as never, (info.samples ?? {}) as never))
    useEditor.setState({ info: { ...info, samples } })
}

const reload = coalesced(loadSamples)

let timer: ReturnType<typeof setTimeout> | undefined

export function reloadSamples(): void {
  clearTimeout(timer)
  timer = setTimeout(reload, PAUSE_MS)
}

onChangeEvent(({ topic }) => topic === 'runs' && reloadSamples())
usePins.subscribe(reloadSamples)
useEditor.subscribe(({ file, document }, before) => {
  if (file !== before.file || document?.data.nodes !== before.document?.data.nodes) reloadSamples()
})
