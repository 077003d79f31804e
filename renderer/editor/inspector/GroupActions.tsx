import { LayoutGrid, Ungroup } from 'lucide-react'
import type { ReactNode } from 'react'
import { commandProps } from '../../core/commands.ts'
import { useEditor } from '../../core/editor-store.ts'
import { Button } from '../../ui/Button.tsx'

/** What is done to the selected group as a whole. */
export function GroupActions(): ReactNode {
  if (useEditor(({ pane }) => pane !== 'canvas')) return null
  return (
    <div className="row">
      <Button icon={LayoutGrid} onClick={commandProps('canvas.tidy').onClick}>
        Tidy
      </Button>
      <Button icon={Ungroup} onClick={commandProps('canvas.ungroup').onClick}>
        Ungroup
      </Button>
    </div>
  )
}
