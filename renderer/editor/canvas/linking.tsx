import { type ReactNode, useState } from 'react'
import type { CanvasLink } from '#shared/flow/canvas/model.ts'
import { endsBetween } from '#shared/flow/edit/borders.ts'
import { onwardFrom } from '#shared/flow/edit/insertion.ts'
import { LINK_KEYS } from '#shared/flow/file/keys.ts'
import { readNumber } from '#shared/forms/numbers.ts'
import { currentModel } from '../../core/editor-model.ts'
import { select } from '../../core/editor-store.ts'
import { openDialog } from '../../ui/dialogs.tsx'
import { Field } from '../../ui/Field.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { toastError } from '../../ui/toasts.tsx'
import { offerGroup } from './GroupOffer.tsx'
import { canBeLinked } from './operations.ts'
import { relink } from './relink.ts'
import { focusCanvas } from './viewport.ts'

interface Ends {
  from: string
  to: string
}

/** A link that is likely to want a condition opens its settings. */
function addLink(ends: Ends, loop?: number): void {
  const before = currentModel()
  if (!relink([{ type: 'add', list: 'edges', entry: { ...ends, ...(loop && { loop }) } }])) return
  const { links, byKey } = currentModel()
  if (loop || byKey.get(ends.from)?.definition?.gateway) select({ links: links.slice(-1).map(({ key }) => key) })
  offerGroup(before)
}

function LoopOffer({ ends, onClose }: { ends: Ends; onClose(): void }): ReactNode {
  const [typed, setTyped] = useState('3')
  const [from, to] = [ends.from, ends.to].map((key) => currentModel().byKey.get(key)?.title)
  const { data: rounds, error } = LINK_KEYS.loop.schema.safeParse(readNumber(typed) ?? typed)
  const problems = error?.issues.map(({ message }) => ({ message: `This ${message}` }))
  async function make(): Promise<boolean> {
    if (rounds) addLink(ends, rounds)
    return Boolean(rounds)
  }
  return (
    <FormDialog title="Make this a loop?" action="Make a loop" onSubmit={make} onClose={onClose}>
      <p>
        This link goes back from <strong>{from}</strong> to {ends.from === ends.to ? 'itself' : <strong>{to}</strong>}.
        As a loop it runs the steps on the way again, and you can give it a condition next.
      </p>
      <Field label={LINK_KEYS.loop.label} problems={problems}>
        {(labelling) => (
          <input {...labelling} className="input" value={typed} onChange={(event) => setTyped(event.target.value)} />
        )}
      </Field>
    </FormDialog>
  )
}

/** A link across the border of a group is made to or from the group, or else refused with the reason. */
export function linkSteps(from: string, to: string): void {
  focusCanvas()
  try {
    linkSiblings(endsBetween(currentModel(), from, to))
  } catch (error) {
    toastError(error)
  }
}

/** A link that would close a cycle is offered as a loop. */
function linkSiblings({ from, to }: Ends): void {
  const model = currentModel()
  const isPlain = (link: CanvasLink): boolean => Object.keys(link.entry).filter((key) => key !== 'carries').length === 2
  const twin = model.links.find((link) => link.from === from && link.to === to && isPlain(link))
  if (!canBeLinked(from, to)) return
  if (twin) select({ links: [twin.key] })
  else if (onwardFrom(model, to).has(from)) openDialog((close) => <LoopOffer ends={{ from, to }} onClose={close} />)
  else addLink({ from, to })
}
