import type { ReactNode } from 'react'
import { useCall } from '../../core/api.ts'
import type { OpenFile } from '../../core/editor-store.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'

const SPEAKERS = { user: 'The step asked', assistant: 'The model answered' }

function KeptConversation(props: { workflow: OpenFile; name: string; onClose(): void }): ReactNode {
  const { workflow, name, onClose } = props
  const { data: messages = [], error } = useCall('state.conversation', { ...workflow, key: name }, 'runs')
  return (
    <Dialog title={`The conversation of “${name}”`} size="medium" onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      <div className="stack">
        {messages.map(({ role, content }, place) => (
          <div key={place} className="field">
            <h3 className="eyebrow">{SPEAKERS[role]}</h3>
            <Scrolling className="verbatim" aria-label={`Message ${place + 1}`}>
              {content}
            </Scrolling>
          </div>
        ))}
      </div>
    </Dialog>
  )
}

export function showConversation(workflow: OpenFile, name: string): void {
  openDialog((close) => <KeptConversation workflow={workflow} name={name} onClose={close} />)
}
