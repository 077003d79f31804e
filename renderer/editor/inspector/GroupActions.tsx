import { LayoutGrid, Repeat1, Ungroup } from 'lucide-react'
import type { ReactNode } from 'react'
import { commandProps } from '../../core/commands.ts'
import { useEditor } from '../../core/editor-store.ts'
import { Button } from '../../ui/Button.tsx'
import './group-actions.css'

/** What is done to the selected group as a whole. */
export function GroupActions({ isRepeated }: { isRepeated: boolean }): ReactNode {
  if (useEditor(({ pane }) => pane !== 'canvas')) return null
  return (
    <div className="row group-actions">
      {isRepeated && (
        <Button icon={Repeat1} onClick={commandProps('step.tryOne').onClick}>
          Try with one item
        </Button>
      )}
      <Button icon={LayoutGrid} onClick={commandProps('canvas.tidy').onClick}>
        Tidy
      </Button>
      <Button icon={Ungroup} onClick={commandProps('canvas.ungroup').onClick}>
        Ungroup
      </Button>
    </div>
  )
}
