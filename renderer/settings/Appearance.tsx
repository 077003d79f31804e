import type { ReactNode } from 'react'
import { announce, call, useCall } from '../core/api.ts'
import { Options, Segments, Switch } from '../ui/choices.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

const THEMES = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const

const TASK_WAYS = [
  { value: 'notify', label: 'Notify me', help: 'A notification opens its form.' },
  { value: 'show', label: 'Show the task at once', help: 'Its form opens in a small window.' },
  { value: 'off', label: 'Off', help: 'Only the status bar and the tray tell.' },
] as const

export function Appearance({ settings: { appearance } }: ReadSettings): ReactNode {
  const { data: startsAtLogin = false } = useCall('desktop.startsAtLogin', {}, 'settings')
  return (
    <>
      <div className="row">
        <span className="field-label grow">Theme</span>
        <Segments
          label="Theme"
          value={appearance.theme}
          choices={THEMES}
          onChange={(theme) => changeSetting(['appearance', 'theme'], theme)}
        />
      </div>
      <div className="task-ways">
        <Options
          label="Workflow tasks"
          value={appearance.workflow_tasks}
          choices={TASK_WAYS}
          onChange={(way) => changeSetting(['appearance', 'workflow_tasks'], way)}
        />
      </div>
      <Switch
        label="Start at login"
        help="Stepwell starts in the tray, so that waiting runs go on when they are due."
        checked={startsAtLogin}
        onChange={(set) => call('desktop.startsAtLogin', { set }).then(() => announce({ topic: 'settings' }))}
      />
    </>
  )
}
