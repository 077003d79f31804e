import { choice, templatedText } from '../schema/setting.ts'
import { defineStep, SELF_CONTAINED } from './definition.ts'

export const stop = defineStep({
  label: 'Stop',
  description: 'Ends the run here, as done, failed or rejected.',
  keywords: 'end exit fail error',
  group: 'Logic',
  icon: 'Octagon',
  idPrefix: 'stop',
  settings: {
    status: choice({ label: 'End the run as' }, [
      { value: 'done', label: 'Done' },
      { value: 'failed', label: 'Failed' },
      { value: 'rejected', label: 'Rejected' },
    ]),
    message: templatedText(
      { label: 'Message', help: 'The run’s output, or its error.', placeholder: 'The step’s input' },
      'prose',
    ),
  },
  summary: ({ status = 'done', message }) => message ?? `Ends the run as ${status}`,
  input: 'reads',
  output: 'ending',
  ...SELF_CONTAINED,
})
