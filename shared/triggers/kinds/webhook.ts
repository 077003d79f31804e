import { anyValue } from '../../schema/schemas.ts'
import { choice, group, required } from '../../schema/setting.ts'
import { defineTriggerKind } from '../definition.ts'
import { REQUEST, VERIFICATIONS, type Verification } from '../hook.ts'
import { secretKey } from '../secret-key.ts'

const senders = Object.entries(VERIFICATIONS).map(([value, { label }]) => ({ value: value as Verification, label }))
const verified = group(
  { label: 'Webhook' },
  { verify: choice({ label: 'Sender' }, senders), secret: required(secretKey({ label: 'Secret' })) },
)

/** With `true` it is called through the HTTP API, and with that API's token. */
const schema = anyValue.transform((given, context) => {
  if (typeof given === 'boolean') return given
  const { data, error } = verified.schema.safeParse(given, { reportInput: true })
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue })
  return data ?? false
})

export const webhook = defineTriggerKind({
  label: 'A webhook',
  description: 'Starts it when another program sends an HTTP request.',
  icon: 'webhook',
  keys: { webhook: { ...verified, schema } },
  form: 'address',
  missing: 'Give it a secret.',
  awaited: 'When it is called',
  input: 'event',
  shape: REQUEST,
  read({ webhook }): { verify?: Verification; secret?: string } | undefined {
    return webhook === true ? {} : webhook || undefined
  },
  describe: ({ verify = 'token' }) =>
    verify === 'token' || verify === 'standard'
      ? 'When its webhook is called'
      : `When ${VERIFICATIONS[verify].label} calls`,
  hook: ({ verify = 'token', secret }) => (secret === undefined ? undefined : { route: 'hooks', verify, secret }),
})
