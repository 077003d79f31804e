import type { ReactNode } from 'react'
import { ANY_WORKFLOW, workflowsListed } from '#shared/triggers/kinds/on-failure.ts'
import { toText } from '#shared/value.ts'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { Chips } from '../ui/WordList.tsx'
import type { FormProps } from './draft.ts'

const HELP =
  'It also starts when Stepwell switches a worker off. More failures of one cause within an hour are told together.'

export function FailureFields({ kind, draft }: FormProps): ReactNode {
  const { value, set, problems } = draft.bind(kind)
  const written = workflowsListed([value ?? []].flat().map(toText))
  const isAny = written.includes(ANY_WORKFLOW)
  const names = isAny ? [] : written
  const known = Object.keys(useCall('workflows.info', { workspace: useWorkspace() }).data?.workflows ?? {})
  const choices = [
    ...(isAny ? [] : [{ value: '', label: names.length > 0 ? 'Add another…' : 'Choose…' }]),
    { value: ANY_WORKFLOW, label: 'Any workflow' },
    ...known
      .filter((name) => name !== draft.file.workflow && !names.includes(name))
      .map((name) => ({ value: name, label: `/${name}` })),
  ]
  const setNames = (next: string[]): void => set(next.length > 0 ? next : ANY_WORKFLOW)
  return (
    <Field label="When this fails" help={HELP} problems={problems}>
      {(labelling) => (
        <>
          <Chips words={names} onRemove={(gone) => setNames(names.filter((name) => name !== gone))} />
          <Select
            {...labelling}
            value={isAny ? ANY_WORKFLOW : ''}
            choices={choices}
            onChange={(next) => next && setNames(next === ANY_WORKFLOW ? [] : [...names, next])}
          />
        </>
      )}
    </Field>
  )
}
