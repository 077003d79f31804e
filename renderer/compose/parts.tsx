import type { ReactNode } from 'react'
import { draftProblemText } from '#shared/api/compose.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { SECTION_BEHIND, type Section, showSettings } from '../settings/sections.ts'
import { Button } from '../ui/Button.tsx'
import { closeDialog } from '../ui/dialogs.tsx'
import { Message } from '../ui/Message.tsx'
import { Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { useProgress } from './progress.ts'
import type { ComposeError } from './sessions.ts'
import './compose.css'

/** Null if none is set. Undefined while that is not known, as when the settings do not parse. */
export function useComposerModel(): string | null | undefined {
  const settings = useCall('settings.read', { workspace: useWorkspace() }, 'settings').data?.settings
  return settings ? (settings.helper_model ?? settings.model ?? null) : undefined
}

function leaveFor(section: Section): void {
  closeDialog()
  showSettings(section)
}

export function NoModel(): ReactNode {
  return (
    <Notice tone="warning" action={<Button onClick={() => leaveFor('Models')}>Choose a model</Button>}>
      No model is set yet. What you type here is kept.
    </Notice>
  )
}

export function Working({ id }: { id: string }): ReactNode {
  return (
    <p className="row muted" role="status">
      <StatusGlyph status="running" />
      {useProgress(id)}
    </p>
  )
}

export function ComposeErrorNotice({
  message,
  code = 'other',
  problems,
  onRetry,
}: ComposeError & { onRetry(): void }): ReactNode {
  const section = SECTION_BEHIND[code]
  return (
    <Notice tone="error">
      <div className="compose-trouble">
        <p>
          <Message>{message}</Message>
        </p>
        {problems.length > 0 && (
          <ul className="muted">
            {Array.from(new Set(problems.map(draftProblemText)), (text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        )}
        <div className="row">
          <Button onClick={onRetry}>Try again</Button>
          {section && <Button onClick={() => leaveFor(section)}>Open Settings</Button>}
        </div>
      </div>
    </Notice>
  )
}
