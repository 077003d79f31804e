import { hasTemplate } from '../expr/template.ts'
import { plainText, templatedText, templatedValue } from '../schema/setting.ts'
import { allButReads, defineStep, none } from './definition.ts'
import { address, addressFault, auth, pairs, warnOfPlainSecrets, webEffects } from './web.ts'

export const a2aCall = defineStep({
  label: 'Ask a remote agent',
  description: 'Sends a message to an agent over A2A, and gives its reply.',
  group: 'Apps and services',
  icon: 'RadioTower',
  idPrefix: 'remote',
  settings: {
    url: address({
      label: 'Address',
      help: 'The agent’s own, or its card’s.',
      placeholder: 'https://agent.example.com',
    }),
    instructions: {
      ...templatedText({ label: 'Message', placeholder: 'The step’s input' }, 'prose'),
      refusesNull: true,
      takesSecrets: true,
    },
    data: {
      ...templatedValue({ label: 'Data', help: 'Sent beside the message.' }),
      control: 'json',
      takesSecrets: true,
    },
    skill: plainText({ label: 'Skill', help: 'If you name one, the run first checks that the agent has it.' }),
    headers: pairs({ label: 'Headers' }),
    auth,
  },
  summary: ({ url, skill }) => skill ?? url?.replace(/^https?:\/\//, ''),
  input: 'sends',
  ignoresInput: ({ instructions }) => instructions !== undefined,
  output: 'new',
  touches: 'world',
  changes: allButReads,
  sourceFiles: none,
  forwardsQuestions: true,
  effects: ({ url, auth: signIn }) => webEffects(url, signIn),
  hasPreflight: ({ url = '', skill }) => skill !== undefined && !hasTemplate(url),
  check(settings, { complain, warn }) {
    warnOfPlainSecrets(settings, warn)
    const fault = addressFault(settings.url)
    if (fault) complain(['url'], fault)
  },
})
