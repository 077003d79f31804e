import type { ReactNode } from 'react'
import { formatKeys, shortcuts } from '../core/commands.ts'
import { Dialog } from '../ui/Dialog.tsx'

/** What the canvas does with keys and the mouse, beside its commands. */
const GESTURES = [
  { label: 'Select the next step that way', keys: 'Mod+Arrow' },
  { label: 'Move the selection', keys: 'Arrow' },
  { label: 'Move it further', keys: 'Shift+Arrow' },
  { label: 'Back to the canvas, then select nothing', keys: 'Esc' },
  { label: 'Add a step there', keys: 'Double-click' },
  { label: 'Select several', keys: 'Shift+Drag' },
  { label: 'Zoom', keys: 'Mod+Wheel' },
]

/** In the order that fills three columns evenly. */
const GROUPS = ['File', 'Edit', 'Run', 'Canvas', 'View', 'Moving about']

export function Shortcuts({ onClose }: { onClose(): void }): ReactNode {
  const rows = [...shortcuts(), ...GESTURES.map((gesture) => ({ ...gesture, menu: 'Moving about' }))]
  return (
    <Dialog title="Shortcuts" size="wide" onClose={onClose}>
      <div className="shortcuts">
        {GROUPS.map((menu) => (
          <section key={menu}>
            <h3 className="eyebrow">{menu}</h3>
            <dl>
              {rows
                .filter((row) => row.menu === menu)
                .map(({ label, keys }) => (
                  <div key={label} className="row">
                    <dt className="grow">{label}</dt>
                    <dd>
                      <kbd>{formatKeys(keys)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  )
}
