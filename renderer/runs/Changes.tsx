import { ChevronRight, CircleDashed, FilePen, FilePlus, type LucideIcon, Send } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Action, actionText, changesHeading, FILE_DID } from '#shared/run/changes.ts'
import { hasEnded } from '#shared/run/events.ts'
import type { Run } from '#shared/run/state.ts'
import { grouped } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { Diff } from '../ui/Diff.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import './receipt.css'

const PAGE = 50
/** With more, the list itself says more than the first diffs would. */
const MOST_OPEN = 3

interface ChangeProps {
  icon: LucideIcon
  name: string
  note: string
  isDoubtful?: boolean
  startsOpen: boolean
  children: ReactNode
}

function Change({ icon: Icon, name, note, isDoubtful, startsOpen, children }: ChangeProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen)
  return (
    <li>
      <button type="button" className="change" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon />
        <span className="one-line change-name" title={name}>
          {name}
        </span>
        <span className={`one-line grow ${isDoubtful ? 'is-warning' : 'muted'}`}>{note}</span>
        <ChevronRight />
      </button>
      {isOpen && <div className="change-body">{children}</div>}
    </li>
  )
}

function FileDiff({ run, path }: { run: string; path: string }): ReactNode {
  const { data, error } = useCall('changes.diff', { run, path })
  if (error) return <Notice tone="error">{error}</Notice>
  if (data === undefined) return null
  if (data) return <Diff text={data} />
  return <p className="muted">{data === null ? 'It is not text, or too large to compare.' : 'No line differs.'}</p>
}

function ActionDetails({ action, details }: Action): ReactNode {
  const shown = details.length > 0 ? details : [{ label: 'In full', text: action }]
  return shown.map(({ label, text, format }) => (
    <div key={label} className="field">
      <span className="eyebrow">{label}</span>
      {format === 'diff' ? <Diff text={text} /> : <Scrolling className="verbatim">{text}</Scrolling>}
    </div>
  ))
}

/** What a run has changed in the world so far, or a trial would have. */
export function Changes({ run: { start, status } }: { run: Run }): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const { data, error } = useCall('changes.list', { run: start.run, limit }, 'runs')
  const heading = changesHeading(start.trial)
  const { files = [], actions = [], count = 0 } = data ?? {}
  const rest = count - files.length - actions.length
  return (
    <section className="field changes" aria-label={heading}>
      <h3 className="field-label">{heading}</h3>
      {error && <Notice tone="error">{error}</Notice>}
      {data && count === 0 && (
        <p className="muted">{hasEnded(status) ? 'No change is on record.' : 'Nothing so far.'}</p>
      )}
      <ul>
        {files.map(({ path, did, undone }) => (
          <Change
            key={path}
            icon={did === 'created' ? FilePlus : FilePen}
            name={path}
            note={`${FILE_DID[did]}${undone ? ' · undone' : ''}`}
            isDoubtful={did === 'unsure'}
            startsOpen={count <= MOST_OPEN && did !== 'unchanged'}
          >
            <FileDiff key={status} run={start.run} path={path} />
          </Change>
        ))}
        {[...actions.entries()].map(([place, action]) => {
          const isDoubtful = action.outcome === 'unsure'
          const doubt = status === 'running' ? 'Under way, or cut off' : 'May or may not have taken effect'
          return (
            <Change
              key={place}
              icon={start.trial ? CircleDashed : Send}
              name={actionText(action)}
              note={isDoubtful ? `${doubt} · ${action.step}` : action.step}
              isDoubtful={isDoubtful}
              startsOpen={count <= MOST_OPEN && action.details.length > 0}
            >
              <ActionDetails {...action} />
            </Change>
          )
        })}
      </ul>
      {rest > 0 && (
        <button type="button" className="link-button" onClick={() => setLimit(limit * 4)}>
          Show more of the other {grouped(rest)}
        </button>
      )}
    </section>
  )
}
