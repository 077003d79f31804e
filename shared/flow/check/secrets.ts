import { textsIn } from '../../expr/template.ts'
import type { Complain } from '../../schema/setting.ts'
import { mentionsIn } from '../../secrets.ts'
import type { Json } from '../../value.ts'

/** For a value that is used as it is written, where nothing would ever put a secret in. */
export function refuseSecrets(value: Json, complain: Complain): void {
  for (const [path, text] of textsIn(value)) {
    const [mention] = mentionsIn(text, path)
    if (mention) complain(path, `A secret is not filled in here, so {secrets:${mention.key}} would be used as it is.`)
  }
}
