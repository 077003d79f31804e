import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { call, useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import './notice-window.css'

/** The small window that stands in for the system's notifications. */
export function NoticeWindow(): ReactNode {
  const { data: notices = [] } = useCall('desktop.notices', {}, 'notices')
  return (
    <main className="notice-window" aria-label="Notifications">
      {notices.map(({ key, title, body }) => (
        <article key={key} aria-label={title}>
          <div className="grow">
            <small>Stepwell</small>
            <h1>{title}</h1>
            <p className="muted">{body}</p>
          </div>
          <Button onClick={() => call('desktop.openNotice', { key })}>Open</Button>
          <Button
            look="quiet"
            className="icon"
            icon={X}
            aria-label="Dismiss"
            onClick={() => call('desktop.closeNotice', { key })}
          />
        </article>
      ))}
    </main>
  )
}
