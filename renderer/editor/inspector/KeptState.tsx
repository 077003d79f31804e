import { MessagesSquare, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { StateLine } from '#shared/api/state.ts'
import { announce, call, useCall } from '../../core/api.ts'
import { type OpenFile, useEditor } from '../../core/editor-store.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { confirmLoss } from '../../ui/confirm.tsx'
import { showConversation } from './KeptConversation.tsx'

type Only = Pick<StateLine, 'part'> & { name?: string }

const CONSEQUENCES: Record<StateLine['part'], string> = {
  items: 'The next run starts afresh, so items that have been dealt with may be again.',
  values: 'It is null until a run remembers it again.',
  conversations: 'The model begins that conversation anew.',
}

function forget(workflow: OpenFile, line?: StateLine): void {
  confirmLoss({
    title: line ? `Forget “${line.name}”?` : `Forget all that /${workflow.name} keeps?`,
    action: 'Forget',
    warning: <p>{CONSEQUENCES[line?.part ?? 'items']} This cannot be undone.</p>,
    async run() {
      await call('state.forget', { ...workflow, only: line && { part: line.part, name: line.name } })
      announce({ topic: 'runs' })
    },
  })
}

/** What the open workflow keeps between runs, or `only` a part of it. Nothing is drawn while that is nothing. */
export function KeptState({ only }: { only?: Only }): ReactNode {
  const workflow = useEditor(({ file }) => file)
  return workflow && <Lines workflow={workflow} only={only} />
}

function Lines({ workflow, only }: { workflow: OpenFile; only?: Only }): ReactNode {
  const { data = [] } = useCall('state.list', workflow, 'runs')
  const lines = data.filter(({ part, name }) => !only || (part === only.part && name === (only.name ?? name)))
  if (lines.length === 0) return null
  return (
    <section className="stack section" aria-label="Kept between runs">
      <div className="row">
        <h3 className="field-label grow">Kept between runs</h3>
        {!only && lines.length > 1 && <Button onClick={() => forget(workflow)}>Forget all</Button>}
      </div>
      <div className="stack">
        {lines.map((line) => (
          <div key={`${line.part} ${line.name}`} className="row">
            <div className="grow">
              <p className="one-line">{line.part === 'values' ? `state.${line.name}` : line.name}</p>
              <p className="field-help" title={`Updated ${new Date(line.updated).toLocaleString()}`}>
                {line.text}
              </p>
            </div>
            {line.part === 'conversations' && (
              <IconButton
                icon={MessagesSquare}
                label={`Read ${line.name}`}
                onClick={() => showConversation(workflow, line.name)}
              />
            )}
            <IconButton icon={Trash2} label={`Forget ${line.name}`} onClick={() => forget(workflow, line)} />
          </div>
        ))}
      </div>
    </section>
  )
}
