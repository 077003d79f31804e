import { CircleAlert, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Message } from './Message.tsx'

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert }

interface NoticeProps {
  tone?: keyof typeof ICONS
  /** A button that does what the notice says to do. */
  action?: ReactNode
  children: ReactNode
}

export function Notice({ tone = 'info', action, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div className={`notice ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="grow">
        <Message>{children}</Message>
      </div>
      {action}
    </div>
  )
}

interface EmptyProps {
  icon: LucideIcon
  title: string
  action?: ReactNode
  children: ReactNode
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  )
}
