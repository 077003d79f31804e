import type { ReactNode } from 'react'
import type { CanvasLink, CanvasStep } from '#shared/flow/canvas/model.ts'
import { linksAfterTasks } from '#shared/flow/edit/carrying.ts'
import { LINK_KEYS } from '#shared/flow/file/keys.ts'
import { deliversInput } from '#shared/steps/traits.ts'
import { currentData, modelIn } from '../../core/editor-model.ts'
import { useEditor } from '../../core/editor-store.ts'
import { Controls } from './SettingControl.tsx'

/** The choice between a person's answer and what they saw, for each of these links that has one. */
export function LinkPayload({ links }: { links: CanvasLink[] }): ReactNode {
  const afterTasks = linksAfterTasks(useEditor(currentData))
  return links
    .filter(({ index, entry }) => entry.carries || afterTasks.includes(index))
    .map(({ key, index }) => <Controls key={key} settings={LINK_KEYS} path={['edges', index]} only={['carries']} />)
}

/** A step that saves or sends shows that choice too, since it decides what is written. */
export function IncomingPayloads({ step: { key, definition, entry } }: { step: CanvasStep }): ReactNode {
  const { links } = useEditor(modelIn)
  return (
    definition &&
    deliversInput(definition) &&
    entry.input === undefined && <LinkPayload links={links.filter(({ to }) => to === key)} />
  )
}
