import type { ReactNode } from 'react'
import type { DataField } from '#shared/assist/data-fields.ts'
import { titleOf } from '#shared/flow/file/workflow.ts'
import { type GraphStep, withGroups } from '#shared/flow/graph/graph.ts'
import type { KeyPath } from '#shared/value.ts'
import { DataTree } from '../../controls/DataTree.tsx'
import { targetAmong, useInsertTargets } from '../../controls/insert-target.ts'
import { useSelectedRun } from '../../core/selected-run.ts'
import { runPart } from '../../debug/rerun.tsx'
import { toast, toastError } from '../../ui/toasts.tsx'

function insert({ expression }: DataField): void {
  const target = targetAmong(useInsertTargets.getState())
  if (target) target.insert(expression)
  else toast({ message: 'Click in the setting that the field should go into, and then pick it.' })
}

/** One item is enough to learn what a repeated step gives. */
function runUpTo(node: GraphStep): void {
  const isRepeated = withGroups(node).some(({ step }) => step.for_each !== undefined)
  // A new run would show in place of the settings, which the fields are wanted for.
  const stop = useSelectedRun.subscribe(({ id }, before) => {
    if (id === before.id) return
    stop()
    useSelectedRun.setState({ inspects: 'settings' })
  })
  runPart({ id: node.step.id, title: titleOf(node.step) }, 'up-to', isRepeated || undefined).catch(toastError)
}

/** What the setting with the caret can read, or else the step or link at `path`. A click puts a field into that setting. */
export function DataToUse({ path }: { path: KeyPath }): ReactNode {
  const target = useInsertTargets(targetAmong)
  return <DataTree key={`${path}`} path={target?.path ?? path} onPick={insert} onRunUpTo={runUpTo} />
}
