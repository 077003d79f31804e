import { group, required } from '../../schema/setting.ts'
import { defineTriggerKind } from '../definition.ts'
import { REQUEST } from '../hook.ts'
import { secretKey } from '../secret-key.ts'

export const form = defineTriggerKind({
  label: 'A form',
  description: 'Starts it when someone fills in a web page.',
  icon: 'form',
  keys: { form: group({ label: 'Form' }, { secret: required(secretKey({ label: 'Secret' })) }) },
  form: 'page',
  missing: 'Make the secret of its link.',
  awaited: 'When it is sent',
  input: 'event',
  asksForInputs: true,
  shape: REQUEST,
  read: ({ form }) => form,
  describe: () => 'When its form is sent',
  hook: ({ secret }) => ({ route: 'forms', verify: 'token', secret }),
})
