import { nearestValue } from '../flow/check/fixes.ts'
import { pick } from '../schema/setting.ts'
import { suggestion } from '../wording.ts'
import type { CheckContext } from './definition.ts'

export const accountSetting = pick(
  { label: 'Account', placeholder: 'The first in Settings' },
  (_, { mailAccounts }) => mailAccounts,
)

/** It only warns, since accounts belong to the user and the workflow may be another's. */
export function checkAccount(account: string | undefined, { info: { mailAccounts }, warn }: CheckContext): void {
  if (mailAccounts.length === 0) warn(['account'], 'There is no mail account yet. Add one in Settings.')
  else if (account && !mailAccounts.includes(account))
    warn(
      ['account'],
      `There is no mail account "${account}" in Settings.${suggestion(account, mailAccounts)}`,
      nearestValue(mailAccounts),
    )
}
