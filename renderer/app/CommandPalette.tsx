import type { ReactNode } from 'react'
import { useCall } from '../core/api.ts'
import { availableCommands, commandProps } from '../core/commands.ts'
import { useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { type Findable, Finder } from '../ui/Finder.tsx'

function findable(id: string): Findable {
  const { label, keys, onClick } = commandProps(id)
  return { key: id, label, aside: keys, choose: onClick }
}

export function CommandPalette({ onClose }: { onClose(): void }): ReactNode {
  const { data: workflows = [] } = useCall('workflows.list', { workspace: useWorkspace() })
  const commands = availableCommands().filter((command) => command !== 'view.commands')
  const openers = workflows.map(({ workflow, title }) => ({
    key: `/${workflow}`,
    label: `Open /${workflow}`,
    words: title ?? '',
    choose: () => openWorkflow(workflow),
  }))
  return (
    <Dialog title="Commands" onClose={onClose}>
      <Finder
        label="Find a command or a workflow"
        entries={[...commands.map(findable), ...openers]}
        onClose={onClose}
      />
    </Dialog>
  )
}
