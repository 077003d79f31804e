import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { messageOf } from '#shared/errors.ts'
import { Button } from './Button.tsx'
import { Message } from './Message.tsx'

interface Toast {
  title?: string
  message: string
  icon?: ReactNode
  action?: { label: string; run(): unknown }
  /** Whether what it tells of is over, so that it can go early. */
  isStale?(): Promise<boolean>
}

const MOST_SHOWN = 3
const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }))
let lastId = 0

function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }))
}

function show(content: Toast): number {
  const id = ++lastId
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ message }) => message !== content.message), { ...content, id }].slice(-MOST_SHOWN),
  }))
  setTimeout(() => dismiss(id), content.action || content.title ? 12_000 : 3000)
  return id
}

export function toast(content: Toast): void {
  show(content)
}

/** For what comes in bursts: each joins those that the toast on show tells of, and none stacks on it. */
export function gatheringToast<Item>(tell: (latest: Item, all: Item[]) => Toast): (item: Item) => void {
  let id = 0
  let all: Item[] = []
  return (item) => {
    if (!useToasts.getState().toasts.some((shown) => shown.id === id)) all = []
    all.push(item)
    dismiss(id)
    id = show(tell(item, all))
  }
}

export async function dismissStaleToasts(): Promise<void> {
  for (const { id, isStale } of useToasts.getState().toasts) if (await isStale?.()) dismiss(id)
}

export function toastError(error: unknown): void {
  toast({ title: 'That did not work', message: messageOf(error) })
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" role="log" aria-label="Messages">
      {useToasts(({ toasts }) => toasts).map(({ id, title, message, icon, action }) => (
        <div key={id} className="toast">
          {icon}
          <div className="grow">
            {title && <h3>{title}</h3>}
            <p className={title && 'muted'}>
              <Message>{message}</Message>
            </p>
          </div>
          {action && (
            <Button
              onClick={() => {
                dismiss(id)
                action.run()
              }}
            >
              {action.label}
            </Button>
          )}
          <Button look="quiet" className="icon" icon={X} aria-label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  )
}
