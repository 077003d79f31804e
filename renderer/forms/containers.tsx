import { CircleAlert } from 'lucide-react'
import { Tabs as RadixTabs } from 'radix-ui'
import { type ComponentProps, type ReactNode, useRef, useState } from 'react'
import { actionOf, FIELD_KINDS, itemsOf, labelOf, type Part, partsOf, textOf } from '#shared/forms/parts.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Problems } from '../ui/Field.tsx'
import { FormContext, faultsIn, type PartProps, useFormContext } from './form-context.ts'

export interface HolderProps extends PartProps {
  draw(child: Part): ReactNode
}

function holdsControl({ kind, children }: Part): boolean {
  return kind === 'Button' || kind === 'Card' || FIELD_KINDS.includes(kind) || children.some(holdsControl)
}

export function Stack({ part: { kind, props, children }, draw }: HolderProps): ReactNode {
  const isAcross = kind === 'Row' || props.direction === 'horizontal'
  return (
    <div
      className={`form-stack ${isAcross ? 'across' : 'down'} ${kind === 'List' ? 'scrolls' : ''}`}
      data-justify={props.justify}
      data-align={props.align}
    >
      {children.map((child, index) => {
        const { weight } = child.props
        const style = typeof weight === 'number' ? { flex: `${weight} 1 ${isAcross ? 0 : 'auto'}` } : undefined
        return (
          <div
            key={index}
            className={holdsControl(child) ? 'roomy' : undefined}
            data-kind={child.kind}
            data-weight={weight}
            style={style}
          >
            {draw(child)}
          </div>
        )
      })}
    </div>
  )
}

export function Card({
  part: {
    children: [child],
  },
  draw,
}: HolderProps): ReactNode {
  return <div className="form-card">{child && draw(child)}</div>
}

export function Tabs({ part: { props, children }, draw }: HolderProps): ReactNode {
  const { faults } = useFormContext()
  const [shown, setShown] = useState('0')
  const tabs = children.map((child, index) => ({
    value: String(index),
    title: textOf(valueAt(itemsOf(props.tabs), [index, 'title'])),
    child,
    faults: faultsIn(faults, [child]),
  }))
  const hidden = tabs.flatMap(({ value, title, faults }) =>
    value === shown ? [] : faults.map(({ message }) => ({ message: `${title} › ${message}` })),
  )
  return (
    <RadixTabs.Root className="form-tabs" value={shown} onValueChange={setShown}>
      <RadixTabs.List>
        {tabs.map(({ value, title, faults }) => (
          <RadixTabs.Trigger key={value} value={value}>
            {title}
            {faults.length > 0 && <CircleAlert role="img" aria-label="has a problem" />}
          </RadixTabs.Trigger>
        ))}
      </RadixTabs.List>
      {tabs.map(({ value, child }) => (
        <RadixTabs.Content key={value} value={value}>
          {draw(child)}
        </RadixTabs.Content>
      ))}
      <div role="alert">
        <Problems problems={hidden} />
      </div>
    </RadixTabs.Root>
  )
}

/** A button with a Button's look and child, or around any other part that opens a modal. */
function PartButton({
  part,
  draw,
  children,
  ...rest
}: HolderProps & Omit<ComponentProps<'button'>, 'part'>): ReactNode {
  const { variant, accessibility } = part.props
  const face = part.kind === 'Button' ? part.children[0] : part
  const hasText = partsOf(part).some(({ kind }) => kind === 'Text')
  return (
    <Button
      className="form-button"
      look={variant === 'primary' ? 'primary' : variant === 'borderless' ? 'quiet' : 'plain'}
      aria-label={textOf(valueAt(accessibility, ['label'])) || (hasText ? undefined : labelOf(part))}
      {...rest}
    >
      {face && draw(face)}
      {children}
    </Button>
  )
}

export function ActionButton({ part, draw }: HolderProps): ReactNode {
  const { disabled, press, keyOf } = useFormContext()
  if (actionOf(part) !== undefined) {
    const key = keyOf(part)
    return (
      <PartButton
        part={part}
        draw={draw}
        data-answers
        aria-keyshortcuts={key}
        disabled={disabled}
        onClick={() => press(part)}
      >
        {key && <kbd aria-hidden>{key}</kbd>}
      </PartButton>
    )
  }
  // The main process sends a new window's address to the system's browser.
  const url = textOf(valueAt(part.props, ['action', 'url']))
  const open = (): unknown => window.open(url, '_blank', 'noreferrer')
  return <PartButton part={part} draw={draw} title={url} disabled={!/^https?:/i.test(url)} onClick={open} />
}

export function Modal({
  part: {
    children: [trigger, content],
  },
  draw,
}: HolderProps): ReactNode {
  const form = useFormContext()
  const [isOpen, setOpen] = useState(false)
  const opener = useRef<HTMLButtonElement>(null)
  if (!trigger || !content) return null

  function close(): void {
    setOpen(false)
    // The dialog keeps the focus until it is gone.
    setTimeout(() => opener.current?.focus())
  }

  function press(button: Part): void {
    // A refusal may be about anything in the form, which the dialog would cover.
    close()
    form.press(button)
  }

  return (
    <div className="form-modal">
      <PartButton ref={opener} part={trigger} draw={draw} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      <div role="alert">
        <Problems problems={faultsIn(form.faults, [content])} />
      </div>
      {isOpen && (
        <Dialog title={labelOf(trigger)} onClose={close}>
          <FormContext value={{ ...form, press }}>
            <div className="form-view">{draw(content)}</div>
          </FormContext>
        </Dialog>
      )}
    </div>
  )
}
