import { CopyPlus, LayoutGrid, PowerOff, Repeat } from 'lucide-react'
import type { ReactNode } from 'react'
import type { CanvasNote } from '#shared/flow/canvas/model.ts'
import { plainText } from '#shared/schema/setting.ts'
import { counted } from '#shared/wording.ts'
import { commandProps, isAvailable } from '../../core/commands.ts'
import type { Selected } from '../../core/editor-model.ts'
import { Button } from '../../ui/Button.tsx'
import { SettingControl } from './SettingControl.tsx'

const NOTE_TEXT = plainText({ label: 'Text', help: 'Markdown. A note changes nothing in a run.' }, 'prose')
const ACTIONS = {
  'canvas.group': Repeat,
  'canvas.duplicate': CopyPlus,
  'canvas.switch': PowerOff,
  'canvas.tidy': LayoutGrid,
}

export function NoteSettings({ note }: { note: CanvasNote }): ReactNode {
  return (
    <section className="stack section">
      <SettingControl setting={NOTE_TEXT} path={['notes', note.index, 'text']} />
    </section>
  )
}

export function SeveralSettings({ selected: { steps, links, notes } }: { selected: Selected }): ReactNode {
  const kinds = Object.entries({ step: steps, link: links, note: notes }).filter(([, { length }]) => length > 0)
  return (
    <section className="stack section">
      <p className="muted">
        {new Intl.ListFormat('en').format(kinds.map(([noun, { length }]) => counted(length, noun)))} are selected.
      </p>
      {Object.entries(ACTIONS).map(([id, icon]) => {
        const { label, onClick } = commandProps(id)
        return (
          isAvailable(id) && (
            <Button key={id} icon={icon} onClick={onClick}>
              {label}
            </Button>
          )
        )
      })}
    </section>
  )
}
