import { Cable, CalendarClock, ChevronLeft, Ellipsis, KeyRound, type LucideIcon, Plug, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { FileList } from '../agents/FileList.tsx'
import { FILE_KINDS } from '../agents/kinds.ts'
import { ConnectionList } from '../connections/ConnectionList.tsx'
import { select, useEditor } from '../core/editor-store.ts'
import { useWorkspace } from '../core/location.ts'
import { openWorkflow } from '../core/navigation.ts'
import { type PreviousWorkflow, type StudioSection, showInStudio, useStudioSection } from '../core/studio-section.ts'
import { Editor } from '../editor/Editor.tsx'
import { RevertItem, VersionsItem } from '../editor/Toolbar.tsx'
import { SecretList } from '../secrets/SecretList.tsx'
import { ServerList } from '../servers/ServerList.tsx'
import { TriggerList } from '../triggers/TriggerList.tsx'
import { Button } from '../ui/Button.tsx'
import { WorkflowList } from './WorkflowList.tsx'
import { WorkflowMenu } from './WorkflowMenu.tsx'
import './studio.css'

export const STUDIO_SECTIONS: Record<StudioSection, { label: string; icon: LucideIcon; Content(): ReactNode }> = {
  workflows: { label: 'Workflows', icon: Workflow, Content: WorkflowList },
  agents: { ...FILE_KINDS.agents, Content: () => <FileList kind="agents" /> },
  skills: { ...FILE_KINDS.skills, Content: () => <FileList kind="skills" /> },
  rules: { ...FILE_KINDS.rules, Content: () => <FileList kind="rules" /> },
  guardrails: { ...FILE_KINDS.guardrails, Content: () => <FileList kind="guardrails" /> },
  triggers: { label: 'Workers', icon: CalendarClock, Content: TriggerList },
  connections: { label: 'Connections', icon: Cable, Content: ConnectionList },
  servers: { label: 'MCP servers', icon: Plug, Content: ServerList },
  secrets: { label: 'Secrets', icon: KeyRound, Content: SecretList },
}

// Leaving a workflow leads back to the list of workflows, whichever kind was shown before it.
useEditor.subscribe(
  ({ file }, before) =>
    file !== before.file && useStudioSection.setState({ section: 'workflows', previous: undefined }),
)

function BackButton({ file, selection }: PreviousWorkflow): ReactNode {
  if (useWorkspace() !== file.workspace) return null
  async function goBack(): Promise<void> {
    await openWorkflow(file.name)
    if (useEditor.getState().file?.name === file.name) select(selection)
  }
  return (
    <button type="button" className="pick way-back" title={`Back to ${file.name}`} onClick={goBack}>
      <ChevronLeft />
      <span className="one-line">Back to {file.name}</span>
    </button>
  )
}

function EditorMenu({ name }: { name: string }): ReactNode {
  const trigger = <Button look="quiet" className="icon" icon={Ellipsis} aria-label="More for this workflow" />
  return (
    <WorkflowMenu name={name} trigger={trigger}>
      <RevertItem />
      <VersionsItem />
    </WorkflowMenu>
  )
}

export function Studio(): ReactNode {
  const file = useEditor((editor) => editor.file)
  const { section: current, previous } = useStudioSection()
  if (file) return <Editor key={file.name} file={file} menu={<EditorMenu name={file.name} />} />
  const { Content } = STUDIO_SECTIONS[current]
  return (
    <div className="split">
      <section className="studio-kinds" aria-label="What the workspace has">
        {(Object.keys(STUDIO_SECTIONS) as StudioSection[]).map((section) => {
          const { label, icon: Icon } = STUDIO_SECTIONS[section]
          return (
            <button
              key={section}
              type="button"
              className="pick"
              aria-current={section === current}
              onClick={() => showInStudio(section)}
            >
              <Icon />
              {label}
            </button>
          )
        })}
        {previous && <BackButton {...previous} />}
      </section>
      <div className="grow">
        <Content />
      </div>
    </div>
  )
}
