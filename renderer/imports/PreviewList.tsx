import { CircleAlert, CircleCheck, TriangleAlert, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Importable, ImportPreview } from '#shared/api/imports.ts'
import { counted } from '#shared/wording.ts'
import { Message } from '../ui/Message.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'

const TONES = { error: CircleAlert, warning: TriangleAlert, fine: CircleCheck }

function Remarks({ title, tone, remarks }: { title?: string; tone: keyof typeof TONES; remarks: string[] }): ReactNode {
  const Icon = TONES[tone]
  if (remarks.length === 0) return null
  return (
    <div className="field">
      {title && <h3 className="eyebrow">{title}</h3>}
      <ul className="remarks" data-tone={tone}>
        {remarks.map((remark) => (
          <li key={remark}>
            <Icon />
            <p>
              <Message>{remark}</Message>
            </p>
          </li>
        ))}
      </ul>
    </div>
  )
}

function Findings({ warnings, problems, effects }: Importable): ReactNode {
  const messages = (wanted: string): string[] =>
    problems.flatMap(({ severity, message }) => (severity === wanted ? message : []))
  const uses = effects.length > 0 ? `A run may use \`${effects.join(', ')}\`.` : ''
  const all = [...warnings, ...messages('warning')]
  return (
    <>
      <Remarks title="To mend before it can run" tone="error" remarks={messages('error')} />
      <Remarks title={counted(all.length, 'warning')} tone="warning" remarks={all} />
      {all.length + problems.length === 0 ? (
        <Remarks tone="fine" remarks={[`All of it carries over. ${uses}`]} />
      ) : (
        uses && (
          <p className="field-help">
            <Message>{uses}</Message>
          </p>
        )
      )}
    </>
  )
}

interface PreviewListProps {
  workflows: ImportPreview['workflows']
  chosen: readonly number[]
  onFlip(place: number): void
}

/** What each workflow of a source would become. Where there are several, each can be left out. */
export function PreviewList({ workflows, chosen, onFlip }: PreviewListProps): ReactNode {
  return (
    <Scrolling className="import-list" aria-label="What would be imported">
      {[...workflows.entries()].map(([place, one]) => (
        <div key={place} className="import-item">
          {/* biome-ignore lint/a11y/noLabelWithoutControl: a lone workflow has nothing to choose */}
          <label className="row">
            {workflows.length > 1 && (
              <input
                type="checkbox"
                disabled={'fault' in one}
                checked={chosen.includes(place)}
                onChange={() => onFlip(place)}
              />
            )}
            <span className="tile" data-group={'fault' in one ? undefined : 0}>
              {'fault' in one ? <CircleAlert /> : <Workflow />}
            </span>
            {'fault' in one ? (
              <strong className="grow one-line">{one.id}</strong>
            ) : (
              <>
                <span className="grow">
                  <strong className="one-line">
                    {one.title ?? one.id} <span className="muted mono">/{one.workflow}</span>
                  </strong>
                  <small className="one-line muted">{one.description}</small>
                </span>
                <small className="muted figures">{counted(one.steps, 'step')}</small>
              </>
            )}
          </label>
          {'fault' in one ? (
            <Remarks title="Cannot be imported" tone="error" remarks={[one.fault]} />
          ) : (
            <Findings {...one} />
          )}
        </div>
      ))}
    </Scrolling>
  )
}
