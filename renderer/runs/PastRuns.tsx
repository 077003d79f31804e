import { History } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import type { OpenFile } from '../core/editor-store.ts'
import { usePreferences } from '../core/preferences.ts'
import { showRun } from '../core/selected-run.ts'
import { IconButton } from '../ui/Button.tsx'
import { Empty } from '../ui/Notice.tsx'
import { RUN_ROW_HEIGHT, RunList, useRunPages } from './RunList.tsx'

const MOST_ROWS_HIGH = 8

function Listing({ file, onPick }: { file: OpenFile; onPick(run: string): void }): ReactNode {
  const pages = useRunPages(file.workspace, file.name)
  if (pages.runs?.length === 0) {
    return (
      <Empty icon={History} title="No runs yet">
        Each run leaves its receipt here.
      </Empty>
    )
  }
  return (
    <div className="stack" style={{ height: Math.min(pages.runs?.length ?? 1, MOST_ROWS_HIGH) * RUN_ROW_HEIGHT }}>
      <RunList {...pages} onPick={onPick} />
    </div>
  )
}

export function PastRuns({ file }: { file: OpenFile }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  function pick(run: string): void {
    showRun(run)
    usePreferences.setState({ isRunPanelFolded: false })
    setOpen(false)
  }
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <IconButton icon={History} label="Past runs" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu past-runs"
          aria-label="Past runs"
          align="end"
          sideOffset={4}
          collisionPadding={8}
        >
          <Listing file={file} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
