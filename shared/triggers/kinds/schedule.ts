import { choice, plainText } from '../../schema/setting.ts'
import { defineTriggerKind } from '../definition.ts'
import { Schedule } from '../schedule.ts'
import { TIME_ZONE } from '../zones.ts'

export const schedule = defineTriggerKind({
  label: 'A schedule',
  description: 'Starts it at set times, such as every hour or daily.',
  icon: 'calendar',
  keys: {
    schedule: plainText({
      label: 'When',
      placeholder: 'every weekday at 9:00',
      help: 'In words or as cron: every Monday at 6:00, hourly, every 15 minutes, 0 6 * * 1.',
    }),
    timezone: TIME_ZONE,
    catch_up: choice({ label: 'After sleep or downtime' }, [
      { value: 'once', label: 'Run once, late' },
      { value: 'none', label: 'Wait for the next time' },
    ]),
  },
  form: 'times',
  missing: 'Say when it runs.',
  input: 'body',
  read: ({ schedule, timezone, catch_up }) =>
    schedule === undefined ? undefined : { schedule: new Schedule(schedule, timezone), catchesUp: catch_up !== 'none' },
  worksOnCluster: true,
  describe: ({ schedule: { reading, zone } }) => (zone ? `${reading} (${zone})` : reading),
  subject: ({ input, facts }) => (input.trim() === '' ? `Scheduled run of ${facts.date}` : undefined),
  schedule: ({ schedule }) => schedule,
})
