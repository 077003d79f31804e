import { FolderOpen, ScrollText } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted, formatBytes } from '#shared/wording.ts'
import { announce, call, useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { confirmLoss } from '../ui/confirm.tsx'
import { Field } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

const USUAL_DAYS = [365, 90, 30, 7]

async function keepFor(days: number | undefined): Promise<void> {
  await changeSetting(['history', 'keep_days'], days)
  void call('history.prune', {}).then(() => announce({ topic: 'runs' }))
}

/** Asks first if that would delete anything now. */
async function chooseDays(days: number | undefined): Promise<void> {
  const count = days ? await call('history.countOlderThan', { days }) : 0
  if (!days || count === 0) return keepFor(days)
  confirmLoss({
    title: `Delete ${counted(count, 'run')}?`,
    action: 'Delete',
    warning: (
      <p>Runs that ended more than {counted(days, 'day')} ago are deleted in every workspace. This cannot be undone.</p>
    ),
    run: () => keepFor(days),
  })
}

export function History({ settings: { history } }: ReadSettings): ReactNode {
  const { data: use } = useCall('history.use', {}, 'runs')
  const days = [...new Set([...USUAL_DAYS, history.keep_days ?? []].flat())].sort((a, b) => b - a)
  const choices = [
    { value: '', label: 'For ever' },
    ...days.map((count) => ({ value: String(count), label: `For ${counted(count, 'day')}` })),
  ]
  return (
    <>
      <Field
        label="Keep runs that have ended"
        help="Runs that are waiting or under way always stay, as do conversations, and each workflow’s latest run and latest success."
        aside={use && <span className="muted">{`${counted(use.runs, 'run')}, ${formatBytes(use.bytes)} on disk`}</span>}
      >
        {(labelling) => (
          <Select
            {...labelling}
            value={String(history.keep_days ?? '')}
            choices={choices}
            onChange={(value) => chooseDays(value ? Number(value) : undefined)}
          />
        )}
      </Field>
      {use?.damaged && (
        <Notice tone="warning">
          A damaged database was set aside, under `damaged` in Stepwell’s folder. It stays until you delete it.
        </Notice>
      )}
      <div className="row">
        <Button icon={FolderOpen} onClick={() => call('desktop.showHome', {})}>
          Show Stepwell’s folder
        </Button>
        <Button icon={ScrollText} onClick={() => call('desktop.showLog', {})}>
          Open the log
        </Button>
      </div>
    </>
  )
}
