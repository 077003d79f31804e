import type { ReactNode } from 'react'
import type { Activity, Budget } from '#shared/api/overview.ts'
import { ANY_CAUSE } from '#shared/api/run-search.ts'
import type { TriggerListing } from '#shared/api/triggers.ts'
import { counted, formatCost, grouped, listed } from '#shared/wording.ts'
import { spentText } from '../core/cost.ts'
import { showView } from '../core/navigation.ts'
import { showInStudio } from '../core/studio-section.ts'
import { FailureGroups } from '../runs/FailureGroups.tsx'
import { showRuns } from '../runs/run-filters.ts'
import { showSettings } from '../settings/sections.ts'
import { answerInDialog } from '../tasks/TaskDialog.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

interface FigureProps {
  label: string
  tone?: string | false
  onClick(): void
  children: ReactNode
}

function Figure({ label, tone, onClick, children }: FigureProps): ReactNode {
  return (
    <button type="button" className="sheet" onClick={onClick}>
      <small className="one-line">{label}</small>{' '}
      <strong className={`figures one-line ${tone || ''}`}>{children}</strong>
    </button>
  )
}

function Spend({ budget }: { budget: Budget }): ReactNode {
  const { dollars, limit } = budget
  const isSpent = limit !== null && dollars >= limit
  return (
    <Figure label="Spent this month" tone={isSpent && 'is-error'} onClick={() => showSettings('Budget')}>
      {spentText(budget)}
      {limit !== null && <small> of {formatCost(limit)}</small>}
      {limit !== null && (
        <span className="budget-bar" style={{ backgroundSize: `${isSpent ? 100 : (dollars / limit) * 100}%` }} />
      )}
    </Figure>
  )
}

function HeldRuns({ budget: { held, task } }: { budget: Budget }): ReactNode {
  return (
    task && (
      <Notice tone="warning" action={<Button onClick={() => answerInDialog(task)}>Decide</Button>}>
        {`${counted(held, 'run')} ${held === 1 ? 'waits' : 'wait'} for your yes, since the month’s budget ran out.`}
      </Notice>
    )
  )
}

/** What ran, what needs someone, what went wrong and what it cost. A workspace where nothing has happened shows none of it. */
export function Standing({ activity, triggers }: { activity: Activity; triggers: TriggerListing[] }): ReactNode {
  const { workflows, runsThisWeek, tasks, wentWrong, budget } = activity
  const hasNews = Object.keys(workflows).length > 0 || budget.dollars > 0 || budget.limit !== null
  const stopped = triggers.filter(({ notice, problems }) => notice !== null || problems.length > 0)
  return (
    <>
      {hasNews && (
        <section className="standing" aria-label="At a glance">
          <Figure label="Runs in 7 days" onClick={() => showRuns()}>
            {grouped(runsThisWeek)}
          </Figure>
          <Figure label="Waiting for you" tone={tasks > 0 && 'is-warning'} onClick={() => showView('tasks')}>
            {grouped(tasks)}
          </Figure>
          <Figure label="Went wrong" tone={wentWrong > 0 && 'is-error'} onClick={() => showRuns({ cause: ANY_CAUSE })}>
            {grouped(wentWrong)}
          </Figure>
          <Spend budget={budget} />
        </section>
      )}
      {(wentWrong > 0 || budget.task !== null || stopped.length > 0) && (
        <section className="field attention" aria-label="Needs attention">
          <h2 className="eyebrow">Needs attention</h2>
          <HeldRuns budget={budget} />
          {stopped[0] && (
            <Notice tone="warning" action={<Button onClick={() => showInStudio('triggers')}>Show</Button>}>
              {stopped.length > 1
                ? `${counted(stopped.length, 'worker')} cannot run: ${listed(stopped.map(({ name }) => name))}.`
                : `The worker ${stopped[0].name} cannot run. ${stopped[0].notice ?? stopped[0].problems[0]}`}
            </Notice>
          )}
          <FailureGroups />
        </section>
      )}
    </>
  )
}
