import { toggle } from '../../schema/setting.ts'
import { defineTriggerKind } from '../definition.ts'

export const webhook = defineTriggerKind({
  label: 'A webhook',
  icon: 'webhook',
  keys: { webhook: toggle({ label: 'Webhook' }) },
  form: 'address',
  awaited: 'When it is called',
  input: 'event',
  read: ({ webhook }) => (webhook ? {} : undefined),
  describe: () => 'When its webhook is called',
})
