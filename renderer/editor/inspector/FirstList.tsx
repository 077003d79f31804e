import type { ReactNode } from 'react'
import { useShallow } from 'zustand/shallow'
import type { CanvasStep } from '#shared/flow/canvas/model.ts'
import { currentModel, modelIn } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { Select } from '../../ui/choices.tsx'
import { Field } from '../../ui/Field.tsx'
import { rearrange } from '../canvas/relink.ts'

/** Which link into a step comes first in the file, which the canvas does not show. */
export function FirstList({ step }: { step: CanvasStep }): ReactNode {
  const links = useEditor(
    useShallow((editor) => modelIn(editor).links.filter(({ to, entry }) => to === step.key && !entry.loop)),
  )
  const [first] = links
  if (!first || links.length < 2) return null
  function choose(key: string): void {
    const chosen = links.find((link) => link.key === key)
    if (!first || !chosen) return
    rearrange((draft) => {
      draft.rewire(
        new Map([
          [first, [chosen.entry]],
          [chosen, [first.entry]],
        ]),
      )
      const ordered = [first.from, chosen.from].filter((from) => draft.step(from).definition?.gateway === 'first')
      if (ordered.length > 0) draft.remarks.push(`The routes of ${draft.titles(ordered)} may be in another order now.`)
    })
  }
  const choices = links.map(({ key, from }) => ({ value: key, label: currentModel().byKey.get(from)?.title ?? from }))
  return (
    <Field label="First list">
      {(labelling) => <Select {...labelling} value={first.key} choices={choices} onChange={choose} />}
    </Field>
  )
}
