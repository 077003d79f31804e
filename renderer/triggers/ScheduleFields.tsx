import { CalendarClock } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { schedule } from '#shared/triggers/kinds/schedule.ts'
import { Typed } from '../controls/controls.tsx'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import type { FormProps } from './draft.ts'
import { NextTimes } from './NextTimes.tsx'

export function ScheduleFields({ kind, draft: { file, bind } }: FormProps): ReactNode {
  const { keys } = schedule
  const { source, problems } = file
  const about = (key: string): string | undefined => problems.find((problem) => problem.key === key)?.message
  const catchUp = bind('catch_up')
  return (
    <>
      <Typed
        // Half-typed words are not wrong yet, so what is missing is said quietly until they are sent.
        wording={{ ...keys.schedule, help: about(kind) ?? keys.schedule.help }}
        binding={bind(kind)}
      />
      <div role="status" aria-label="How it is read" className="read-back">
        {source?.schedule && !about('timezone') && (
          <>
            <CalendarClock />
            <strong>{source.schedule.reading}</strong>
            <NextTimes schedule={source.schedule} />
          </>
        )}
      </div>
      <div className="trigger-pair">
        <Typed
          wording={{
            ...keys.timezone,
            placeholder: `This computer’s (${new Intl.DateTimeFormat().resolvedOptions().timeZone})`,
          }}
          binding={bind('timezone')}
          suggestions={Intl.supportedValuesOf('timeZone')}
        />
        <Field label={keys.catch_up.label} problems={catchUp.problems}>
          {(labelling) => (
            <Select
              {...labelling}
              value={textOf(catchUp.value).toLowerCase() || 'once'}
              choices={keys.catch_up.choices ?? []}
              onChange={catchUp.set}
            />
          )}
        </Field>
      </div>
    </>
  )
}
