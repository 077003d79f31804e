import { useEffect, useState } from 'react'
import type { CanvasLink } from '#shared/flow/canvas/model.ts'
import type { Amount } from '#shared/run/amount.ts'
import type { Value } from '#shared/value.ts'
import { counted } from '#shared/wording.ts'
import { countOutput } from '../../core/amounts.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { useMarks, useModel } from './still.ts'

/** What went along a link in the run that is shown, such as `40 rows`. Undefined for a text or one record. */
export function usePassed(link: CanvasLink | undefined): string | undefined {
  const value = useMarks(({ steps, links }) => {
    if (!link || !links.get(link.key)?.taken) return undefined
    const source = steps.get(link.from)?.stepRun
    // The link may carry what a person saw, and not their answer.
    const brought = steps.get(link.to)?.stepRun.sources?.find(({ task }) => task && task === source)
    return brought?.value ?? source?.output
  })
  // A run under way has the main process busy enough.
  const mayAsk = useSelectedRun(({ runLog }) => value?.data === null && runLog?.run.status !== 'running')
  const givesPaths = useModel(({ byKey }) => byKey.get(link?.from ?? '')?.definition?.listsFiles)
  const [known, setKnown] = useState<{ value: Value; amount: Amount }>()
  useEffect(() => {
    let isWanted = true
    if (value) void countOutput(value, mayAsk)?.then((amount) => isWanted && amount && setKnown({ value, amount }))
    return () => {
      isWanted = false
    }
  }, [value, mayAsk])
  if (!known || known.value !== value) return undefined
  return counted(known.amount.count, givesPaths ? 'file' : known.amount.of)
}
