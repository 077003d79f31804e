import { CalendarClock } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/flow/canvas/model.ts'
import { TRIGGER_KEYS } from '#shared/triggers/file.ts'
import { Typed } from '../controls/controls.tsx'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import type { TriggerDraft } from './draft.ts'
import { NextTimes } from './NextTimes.tsx'

const WHEN_HELP = 'In words or as cron: every Monday at 6:00, hourly, every 15 minutes, 0 6 * * 1.'

export function ScheduleFields({ draft: { file, bind } }: { draft: TriggerDraft }): ReactNode {
  const { source, problems } = file
  const about = (key: string): string | undefined => problems.find((problem) => problem.key === key)?.message
  const catchUp = bind('catch_up')
  return (
    <>
      <Typed
        // Half-typed words are not wrong yet, so what is missing is said quietly until they are sent.
        wording={{
          ...TRIGGER_KEYS.schedule,
          placeholder: 'every weekday at 9:00',
          help: about('schedule') ?? WHEN_HELP,
        }}
        binding={bind('schedule')}
      />
      <div role="status" aria-label="How it is read" className="read-back">
        {source?.kind === 'schedule' && !about('timezone') && (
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
            ...TRIGGER_KEYS.timezone,
            placeholder: `This computer’s (${new Intl.DateTimeFormat().resolvedOptions().timeZone})`,
          }}
          binding={bind('timezone')}
          suggestions={Intl.supportedValuesOf('timeZone')}
        />
        <Field label={TRIGGER_KEYS.catch_up.label} problems={catchUp.problems}>
          {(labelling) => (
            <Select
              {...labelling}
              value={textOf(catchUp.value).toLowerCase() || 'once'}
              choices={TRIGGER_KEYS.catch_up.choices ?? []}
              onChange={catchUp.set}
            />
          )}
        </Field>
      </div>
    </>
  )
}

export function WatchFields({ draft }: { draft: TriggerDraft }): ReactNode {
  const help = 'Each file that lands or changes starts a run, once it is written. The run’s input is the file’s path.'
  return (
    <Typed
      wording={{ ...TRIGGER_KEYS.watch, placeholder: 'inbox/*.pdf', help }}
      binding={draft.bind('watch')}
      look="mono"
    />
  )
}
