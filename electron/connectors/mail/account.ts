import { Refusal } from '#shared/errors.ts'
import type { UserSettings } from '#shared/settings.ts'
import { own } from '#shared/value.ts'
import { suggestion } from '#shared/wording.ts'
import { type Revealed, reveal, spelledOutIn } from '../revealing.ts'
import type { MailAccount } from './smtp.ts'

/** An account of the settings with its password filled in. With no name, the first. */
export async function mailAccount(
  { email }: UserSettings,
  name = Object.keys(email)[0],
): Promise<Revealed<MailAccount>> {
  if (name === undefined)
    throw new Refusal('There is no mail account yet. Add one in Settings.', {
      code: 'mail_account_unusable',
      details: {},
    })
  const account = own(email, name)
  if (!account)
    throw new Refusal(`There is no mail account "${name}" in Settings.${suggestion(name, Object.keys(email))}`, {
      code: 'mail_account_unusable',
      details: {},
    })
  return reveal(account, spelledOutIn(account))
}
