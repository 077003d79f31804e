import { DURATION_HELP, parseDuration } from '../duration.ts'
import { hasTemplate } from '../expr/template.ts'
import { MOMENT_HELP, parseMoment } from '../moment.ts'
import { templatedText } from '../schema/setting.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

export const timer = defineStep({
  label: 'Wait',
  description: 'Pauses the run for a time or until one, and then passes its input on.',
  keywords: 'delay sleep pause',
  group: 'People and time',
  icon: 'Clock',
  idPrefix: 'wait',
  settings: {
    wait: templatedText({ label: 'Wait for', placeholder: '2h' }),
    until: templatedText({ label: 'Or until', help: 'A time with no zone is local.', placeholder: '2027-01-31T09:00' }),
  },
  summary: ({ wait, until }) => (wait ? `For ${wait}` : until && `Until ${until}`),
  input: 'reads',
  output: 'input',
  ...SELF_CONTAINED,
  check({ wait, until }, { complain }) {
    if (!wait && !until) complain(['wait'], 'Fill in "wait" or "until".')
    if (wait && until) complain(['until'], 'Fill in "wait" or "until", but not both.')
    if (wait && !hasTemplate(wait) && parseDuration(wait) === undefined) complain(['wait'], `"wait" ${DURATION_HELP}`)
    if (until && !hasTemplate(until) && parseMoment(until) === undefined) complain(['until'], `"until" ${MOMENT_HELP}`)
  },
})
