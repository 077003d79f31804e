import { text } from '../schema/schemas.ts'
import { plainText, type Setting, type Wording } from '../schema/setting.ts'
import { mentionsIn } from '../secrets.ts'

/** The name in a text that is nothing but `{secrets:name}`. */
export function secretNamedBy(written: string): string | undefined {
  const [mention] = mentionsIn(written, [])
  return mention && written.trim() === `{secrets:${mention.key}}` ? mention.key : undefined
}

/** A worker's key that names a secret, and is read as that name. The secret itself is refused, since the file is shared. */
export function secretKey(wording: Wording): Setting<string> {
  const schema = text
    .refine(secretNamedBy, 'needs the name of a secret, as in "{secrets:hook}", and never the secret itself.')
    .transform((written) => secretNamedBy(written) ?? '')
  return { ...plainText(wording), schema, takesSecrets: true }
}
