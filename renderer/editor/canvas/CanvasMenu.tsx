import { ContextMenu } from 'radix-ui'
import { Fragment, type MouseEvent, type ReactNode, useRef } from 'react'
import { commandProps, isAvailable } from '../../core/commands.ts'
import { selectedIn } from '../../core/editor-model.ts'
import { type Selection, select, useEditor } from '../../core/editor-store.ts'
import { STEP_ICONS } from '../../debug/buttons.tsx'
import { STARTS } from './starts.ts'
import { focusCanvas } from './viewport.ts'

const FOR_SELECTION = [
  ['canvas.edit', 'canvas.add', 'canvas.link', 'canvas.switch'],
  ['canvas.group', 'canvas.move', 'canvas.fold', 'canvas.ungroup'],
  Object.keys(STEP_ICONS),
  ['canvas.cut', 'canvas.copy', 'canvas.duplicate'],
  ['canvas.delete'],
]
const FOR_CANVAS = [
  ['canvas.add', 'canvas.worker', 'canvas.note', 'canvas.paste'],
  ['canvas.find', 'canvas.selectAll', 'canvas.tidy', 'canvas.fit'],
]

/** A right click acts on what is under it, and on the whole selection if that is part of it. */
function selectUnder({ target }: MouseEvent): void {
  const element = target as Element
  if (element.closest('.react-flow__nodesselection')) return
  const part = element.closest<HTMLElement>('.react-flow__node, .react-flow__edge, .pill')
  const key = part?.dataset.id
  const kind: keyof Selection = element.closest('.note')
    ? 'notes'
    : element.closest('.card, .frame')
      ? 'steps'
      : 'links'
  if (!key || key === STARTS) select({})
  else if (!useEditor.getState().selection[kind].includes(key)) select({ [kind]: [key] })
}

function Items({ onChoose }: { onChoose(run: () => void): void }): ReactNode {
  const groups = (selectedIn().count > 0 ? FOR_SELECTION : FOR_CANVAS)
    .map((ids) => ids.filter(isAvailable))
    .filter((ids) => ids.length > 0)
  return groups.map((ids, place) => (
    <Fragment key={ids[0]}>
      {place > 0 && <hr />}
      {ids.map(commandProps).map(({ label, keys, onClick }) => (
        <ContextMenu.Item key={label} className="menu-item" onSelect={() => onChoose(onClick)}>
          <span className="grow">{label}</span>
          <kbd className="muted">{keys}</kbd>
        </ContextMenu.Item>
      ))}
    </Fragment>
  ))
}

export function CanvasMenu({ children }: { children: ReactNode }): ReactNode {
  const chosen = useRef<() => void>(undefined)
  // A command may take the focus, so it waits until the menu has given that up.
  function afterClosing(event: Event): void {
    event.preventDefault()
    focusCanvas()
    chosen.current?.()
    chosen.current = undefined
  }
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild onContextMenuCapture={selectUnder}>
        {children}
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu canvas-menu" collisionPadding={8} onCloseAutoFocus={afterClosing}>
          <Items
            onChoose={(run) => {
              chosen.current = run
            }}
          />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}
