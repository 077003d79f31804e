import { type ReactNode, useState } from 'react'
import { spentText } from '../core/cost.ts'
import { useLive } from '../core/live.ts'
import { folderName, useWorkspace } from '../core/location.ts'
import { Field } from '../ui/Field.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

const HELP =
  'Once it is spent, the runs of workers and other programs wait for your yes. Runs that you start, and those under way, go on. A call whose price is not known cannot be counted.'

export function Budget({ settings, here }: ReadSettings): ReactNode {
  const workspace = useWorkspace()
  const { data: spent } = useLive('runs.budget', { workspace }, 'runs')
  const [isWrong, setWrong] = useState(false)
  function commit(text: string): Promise<void> | false {
    const amount = /^\$? ?(\d+(\.\d+)?)$/.exec(text)?.[1]
    setWrong(text !== '' && !amount)
    return (
      (text === '' || amount !== undefined) &&
      changeSetting(['workspaces', here.key, 'monthly_budget'], amount && Number(amount))
    )
  }
  return (
    <Field
      label={`Monthly budget of ${folderName(workspace)} ($)`}
      help={HELP}
      problems={
        isWrong ? [{ message: 'Needs a number of dollars, such as 20 or 7.50. Leave it empty for no limit.' }] : []
      }
      aside={spent && <span className="muted">{spentText(spent)} spent this month</span>}
    >
      {(labelling) => (
        <CommitInput
          {...labelling}
          inputMode="decimal"
          placeholder="No limit"
          value={String(settings.workspaces[here.key]?.monthly_budget ?? '')}
          onCommit={commit}
          onRetype={() => setWrong(false)}
        />
      )}
    </Field>
  )
}
