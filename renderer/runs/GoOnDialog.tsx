import { type ReactNode, useState } from 'react'
import type { GoingOn } from '#shared/api/overview.ts'
import { counted } from '#shared/wording.ts'
import { announce, call } from '../core/api.ts'
import { currentWorkspace } from '../core/location.ts'
import { Switch } from '../ui/choices.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast } from '../ui/toasts.tsx'

function Listed({ runs, told }: { runs: GoingOn[]; told(run: GoingOn): string }): ReactNode {
  return (
    <ul className="short-list">
      {runs.map((one) => (
        <li key={one.run}>
          {one.subject || one.run}: <span className="muted">{told(one)}</span>
        </li>
      ))}
    </ul>
  )
}

interface GoOnDialogProps {
  workflow: string
  runs: GoingOn[]
  /** How many the group has, which may be more than are gone on from at once. */
  count: number
  onClose(): void
}

function GoOnDialog({ workflow, runs, count, onClose }: GoOnDialogProps): ReactNode {
  const [repeats, setRepeats] = useState(false)
  const {
    refused = [],
    doubtful = [],
    safe = [],
  } = Object.groupBy(runs, ({ refusal, warnings }) => (refusal ? 'refused' : warnings.length > 0 ? 'doubtful' : 'safe'))
  const chosen = runs.filter((run) => safe.includes(run) || (repeats && doubtful.includes(run)))

  async function goOn(): Promise<void> {
    if (chosen.length === 0) throw new Error('No run is left to go on from.')
    // It starts a few at a time, which may take long. The lists show how far it has got.
    void call('failures.goOn', { runs: chosen.map(({ run, warnings }) => ({ run, agreed: warnings })) }).then(
      (leftOut) => {
        announce({ topic: 'runs' })
        const [first] = leftOut
        toast({
          title: first && `${counted(leftOut.length, 'run')} left out`,
          message: first ? `${first.subject}: ${first.refusal}` : `Went on from ${counted(chosen.length, 'run')}.`,
        })
      },
    )
  }

  return (
    <FormDialog title={`Go on from ${counted(chosen.length, 'run')}`} action="Go on" onSubmit={goOn} onClose={onClose}>
      <p className="muted">
        Each gets a new run of /{workflow} as it is now, with the same input and no pins. The steps that were done are
        reused.
        {count > runs.length && ` These are the oldest ${runs.length} of ${count}.`}
      </p>
      {doubtful.length > 0 && (
        <>
          <Notice tone="warning">
            <strong>{counted(doubtful.length, 'run')} may do something a second time</strong>
            <Listed runs={doubtful} told={({ warnings }) => warnings.join('. ')} />
          </Notice>
          <Switch label="Go on from these too" checked={repeats} onChange={setRepeats} />
        </>
      )}
      {refused.length > 0 && (
        <Notice tone="error">
          <strong>{counted(refused.length, 'run')} cannot be gone on from</strong>
          <Listed runs={refused} told={({ refusal = '' }) => refusal} />
        </Notice>
      )}
    </FormDialog>
  )
}

export async function offerToGoOn({
  workflow,
  cause,
  count,
}: {
  workflow: string
  cause: string
  count: number
}): Promise<void> {
  const runs = await call('failures.forecast', { workspace: currentWorkspace(), workflow, cause })
  openDialog((close) => <GoOnDialog workflow={workflow} runs={runs} count={count} onClose={close} />)
}
