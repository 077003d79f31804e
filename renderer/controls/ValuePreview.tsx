import { type ReactNode, useDeferredValue, useEffect, useMemo, useRef, useState } from 'react'
import type { ExpressionPreview } from '#shared/api/editing.ts'
import { sampleValue } from '#shared/assist/sample-value.ts'
import { standpointOf } from '#shared/assist/site.ts'
import { messageOf } from '#shared/errors.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { Evaluation } from '#shared/schema/setting.ts'
import { type Json, type KeyPath, toText } from '#shared/value.ts'
import { call } from '../core/api.ts'
import { useEditor } from '../core/editor-store.ts'
import { useSelectedRun } from '../core/selected-run.ts'
import { Message } from '../ui/Message.tsx'
import { useLastRun } from './last-run.ts'
import { useDeferredSite } from './site.ts'

const PAUSE_MS = 250

interface ValuePreviewProps {
  id: string
  path: KeyPath
  value: Json
  evaluation: Evaluation
  /** The check has said what is wrong, or the expression is still being typed. */
  hidesFault: boolean
}

/** What a field would give on the last run's data, or else on the samples. The main process works it out, with a clock on it. */
export function ValuePreview({ id, path, value, evaluation, hidesFault }: ValuePreviewProps): ReactNode {
  const { run, status, isEarlier } = useLastRun()
  const file = useEditor(({ document }) => document?.data)
  const site = useMemo(() => file && standpointOf(file, spotAt(file, path)), [file, path])
  const chosen = useSelectedRun(({ items }) => items)
  const item = useSelectedRun(({ marks }) => marks.items.get(site?.group ?? '')?.index)
  const [{ preview, isBusy }, setShown] = useState<{ preview?: ExpressionPreview; isBusy?: boolean }>({})
  const asked = useRef<string>(undefined)

  useEffect(() => {
    if (!run || !site) return
    const timer = setTimeout(async () => {
      const expressionSite = { ...site, items: Object.fromEntries(chosen) }
      const input = { run, expressionSite, field: id, value, evaluation }
      const question = JSON.stringify([input, status, item])
      if (asked.current === question) return
      asked.current = question
      setShown((shown) => ({ ...shown, isBusy: true }))
      const found = await call('expressions.try', input).catch(
        (error): ExpressionPreview => ({ kind: 'fault', text: messageOf(error) }),
      )
      if (asked.current === question) setShown({ preview: found })
    }, PAUSE_MS)
    return () => clearTimeout(timer)
  }, [run, status, site, chosen, item, id, value, evaluation])

  const [here, settled] = [useDeferredSite(path), useDeferredValue(value)]
  // A run from before the step was there has nothing to try it on.
  const needsSample = !run || preview?.kind === 'fault'
  const sample = useMemo(
    () => (needsSample ? sampleValue(settled, evaluation, here) : undefined),
    [needsSample, settled, evaluation, here],
  )

  function content(): ReactNode {
    if (sample !== undefined) return <samp className={`is-${typeof sample}`}>{toText(sample)}</samp>
    if (!run) return 'Its value shows here after a run.'
    if (!preview) return 'Working it out…'
    if (preview.kind === 'fault') return hidesFault ? 'No value yet' : <Message>{preview.text}</Message>
    return preview.text === '' ? 'Empty text' : <samp className={`is-${preview.kind}`}>{preview.text}</samp>
  }

  const ofRun = item === undefined ? (isEarlier ? 'That run' : 'Last run') : `Item ${item + 1}`
  const source = sample === undefined ? run && ofRun : 'Sample'
  return (
    <div id={id} className="value-now" aria-busy={isBusy}>
      {source && <span className="value-now-source">{source}</span>} <span className="value-now-text">{content()}</span>
    </div>
  )
}
