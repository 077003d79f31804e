import type { ReactNode } from 'react'
import type { CanvasLink, Model } from '#shared/flow/canvas/model.ts'
import { decidesForAll, repeatTogether } from '#shared/flow/edit/grouping.ts'
import { currentModel, modelIn } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { rearrange } from './relink.ts'
import { bringIntoView, focusCanvas } from './viewport.ts'

// A condition or a form after a repeated step decides once, for the whole list. In a group it decides for each item.

function wordingOf({ byKey }: Model, { from, to, entry }: CanvasLink): { problem: string; action: string } {
  const [source, target] = [byKey.get(from), byKey.get(to)]
  const asks = target?.definition?.output === 'answer'
  const decider =
    entry.when || entry.if ? 'The condition on this link is tried' : `“${target?.title}” ${asks ? 'asks' : 'decides'}`
  return {
    problem: `“${source?.title}” runs for each item. ${decider} only once, for the whole list.`,
    action: source?.isGroup ? 'Put it in the group' : 'Put both in a group',
  }
}

function accept(link: CanvasLink): void {
  if (rearrange((draft) => repeatTogether(draft, link))) bringIntoView(link.to)
  focusCanvas()
}

function GroupOffer({ link, onClose }: { link: CanvasLink; onClose(): void }): ReactNode {
  const { problem, action } = wordingOf(currentModel(), link)
  return (
    <Dialog title="For each item?" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          onClose()
          accept(link)
        }}
      >
        <p>{problem} In a group, each item takes its own way.</p>
        <div className="dialog-buttons">
          <Button onClick={onClose}>Once for all</Button>
          <Button type="submit" look="primary">
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

/** Asks, if a link that was not there `before` is of that kind. */
export function offerGroup(before: Model): void {
  const [model, known] = [currentModel(), new Set(before.links.map(({ key }) => key))]
  const link = model.links.find((each) => !known.has(each.key) && decidesForAll(model, each))
  if (link) openDialog((close) => <GroupOffer link={link} onClose={close} />)
}

/** The same offer, for as long as it holds for one of the links that `concerns` picks. */
export function WholeListNotice({ concerns }: { concerns(link: CanvasLink): boolean }): ReactNode {
  const model = useEditor(modelIn)
  const link = model.links.find((each) => concerns(each) && decidesForAll(model, each))
  if (!link) return null
  const { problem, action } = wordingOf(model, link)
  return (
    <div className="stack">
      <Notice>{problem}</Notice>
      <Button onClick={() => accept(link)}>{action}</Button>
    </div>
  )
}
