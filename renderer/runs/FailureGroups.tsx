import { StepForward, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FailureGroup } from '#shared/api/overview.ts'
import { counted, grouped } from '#shared/wording.ts'
import { announce, call } from '../core/api.ts'
import { useLive } from '../core/live.ts'
import { currentWorkspace, useWorkspace } from '../core/location.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { MarkGlyph } from '../ui/MarkGlyph.tsx'
import { Message } from '../ui/Message.tsx'
import { shortMoment } from '../ui/time.ts'
import { offerToGoOn } from './GoOnDialog.tsx'
import { showReceipt, showRuns, useRunFilters } from './run-filters.ts'
import { reasonText } from './Sequel.tsx'
import './failure-groups.css'

const FIRST_SHOWN = 4
const MOST_SHOWN = 200

function headingOf({ count, latest: [newest] }: FailureGroup): string {
  const what = newest?.status === 'failed' ? 'failed' : newest?.failed_items ? 'had failed items' : 'had warnings'
  return `${counted(count, 'run')} ${what}${newest?.trouble?.title ? ` at ${newest.trouble.title}` : ''}`
}

function Group({ group, isBrief }: { group: FailureGroup; isBrief: boolean }): ReactNode {
  const [{ workflow, cause, count, latest }, heading] = [group, headingOf(group)]
  const [isPlanning, setPlanning] = useState(false)
  const isChosen = useRunFilters((filters) => filters.cause === cause)
  const [newest] = latest
  if (!newest) return null
  const dismiss = (): Promise<void> =>
    call('failures.dismiss', { workspace: currentWorkspace(), workflow, cause, newest: newest.run }).then(() =>
      announce({ topic: 'runs' }),
    )
  function goOn(): Promise<void> {
    setPlanning(true)
    return offerToGoOn(group).finally(() => setPlanning(false))
  }
  return (
    <section className="failure-group" aria-label={`${workflow}: ${heading}`}>
      <header className="row">
        <MarkGlyph mark={newest.mark} />
        <h3 className="one-line">
          {workflow} <span className="muted">· {heading}</span>
        </h3>
        <span className="grow" />
        {(isBrief ? !isChosen : count > latest.length) && (
          <Button look="quiet" onClick={() => showRuns({ workflow, cause })}>
            {isBrief ? 'Only these' : `Show all ${grouped(count)}`}
          </Button>
        )}
        {(newest.status === 'failed' || newest.failed_items !== undefined) && (
          <Button icon={StepForward} aria-busy={isPlanning} onClick={isPlanning ? undefined : goOn}>
            {count > 1 ? 'Go on from all' : 'Go on'}
          </Button>
        )}
        <IconButton icon={X} label="Dismiss" onClick={dismiss} />
      </header>
      {!isBrief &&
        latest.map((run) => (
          <button
            key={run.run}
            type="button"
            className="pick"
            title={reasonText(run)}
            onClick={() => showReceipt(run.run)}
          >
            <span className="one-line">{run.subject || <span className="muted">No input</span>}</span>
            <span className="one-line muted">
              <Message>{reasonText(run)}</Message>
            </span>
            <small className="figures">{shortMoment(run.started)}</small>
          </button>
        ))}
    </section>
  )
}

interface FailureGroupsProps {
  workflow?: string
  cause?: string
  mark?: 'failed' | 'flawed'
  /** Only the headings, above a table that has the runs. */
  isBrief?: boolean
}

/** The runs that went wrong and that nobody has seen to, by cause. */
export function FailureGroups({ isBrief = false, ...only }: FailureGroupsProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const limit = showsAll ? MOST_SHOWN : FIRST_SHOWN
  const { data } = useLive('failures.list', { workspace: useWorkspace(), ...only, limit }, 'runs', 'workflows')
  if (!data?.groups.length) return null
  const rest = data.groupCount - data.groups.length
  return (
    <div className={isBrief ? 'failure-groups brief' : 'failure-groups sheet'}>
      {data.groups.map((group) => (
        <Group key={`${group.workflow} ${group.cause}`} group={group} isBrief={isBrief} />
      ))}
      {rest > 0 && limit === FIRST_SHOWN && (
        <button type="button" className="pick link-button" onClick={() => setShowsAll(true)}>
          Show {counted(rest, 'more cause')}
        </button>
      )}
    </div>
  )
}
