import { z } from 'zod'
import { hasTemplate } from '../expr/template.ts'
import type { Effect } from '../permissions/effects.ts'
import { group, listOf, text } from '../schema/schemas.ts'
import {
  type Complain,
  choice,
  plainText,
  required,
  type Setting,
  templatedText,
  textList,
  variants,
  type Wording,
} from '../schema/setting.ts'
import { isObject, type Json, type JsonObject, type KeyPath } from '../value.ts'

// The settings that the steps which go out on the web have in common.

export function address(wording: Wording): Setting<string> & { required: true } {
  return required({ ...templatedText(wording, 'code'), evaluation: 'address', takesSecrets: true })
}

const pair = group({ name: text, value: text.default('') })

/** A list of names with values. A map is read too. */
export function pairs(wording: Wording): Setting<{ name: string; value: string }[]> {
  const schema = z.preprocess(
    (given) => (isObject(given) ? Object.entries(given).map(([name, value]) => ({ name, value })) : given),
    listOf(pair),
  )
  return { ...wording, control: 'pairs', schema, isText: true, evaluation: 'text', takesSecrets: true }
}

const needed = (label: string, placeholder?: string): Setting<string> & { required: true } =>
  required(plainText({ label, placeholder }, 'code'))

export const AUTH_KINDS = {
  bearer: { label: 'A bearer token', parts: { token: needed('Token', '{secrets:shop_token}') } },
  basic: {
    label: 'A user and password',
    parts: {
      username: needed('User'),
      password: plainText({ label: 'Password', placeholder: '{secrets:shop_password}' }, 'code'),
    },
  },
  api_key: {
    label: 'An API key',
    parts: {
      name: needed('Key’s name', 'X-API-Key'),
      value: needed('Key', '{secrets:shop_key}'),
      in: choice({ label: 'Sent in' }, [
        { value: 'header', label: 'A header' },
        { value: 'query', label: 'The query' },
      ]),
    },
  },
  oauth2: {
    label: 'OAuth2 client credentials',
    parts: {
      token_url: needed('Token address', 'https://example.com/oauth/token'),
      client_id: needed('Client id'),
      client_secret: needed('Client secret', '{secrets:shop_secret}'),
      scopes: textList({ label: 'Scopes' }),
      audience: plainText({ label: 'Audience' }, 'code'),
    },
  },
}

const authVariants = variants({ label: 'Sign in with' }, AUTH_KINDS)

export const auth = { ...authVariants, isText: true, evaluation: 'text', takesSecrets: true } satisfies Setting

export const SECRET_PARTS = ['token', 'password', 'value', 'client_secret']

/** The names of headers and query values that sign a request in. A token that only marks a page is none. */
const SECRET_NAME =
  /^(proxy-)?authorization$|^cookie$|(api|access|auth|subscription|functions)[-_]?key$|(secret|password|(?<!(page|next|continuation|sync)[-_]?)token)$/i

type Pairs = { name: string; value: string }[]

type Signed = { auth?: JsonObject; headers?: Pairs; query?: Pairs; env?: Pairs }

/** The places where a secret is typed in plainly. */
export function plainSecretsIn({ auth: signIn, headers = [], query = [], env = [] }: Signed): KeyPath[] {
  const found: KeyPath[] = []
  function look(path: KeyPath, given: Json | undefined): void {
    if (typeof given === 'string' && given !== '' && !hasTemplate(given) && !given.includes('{secrets:'))
      found.push(path)
  }
  for (const part of SECRET_PARTS) look(['auth', part], signIn?.[part])
  for (const [key, list] of Object.entries({ headers, query, env })) {
    for (const [at, { name, value }] of list.entries())
      if (SECRET_NAME.test(name.trim())) look([key, at, 'value'], value)
  }
  return found
}

export function warnOfPlainSecrets(settings: Signed, warn: Complain): void {
  for (const path of plainSecretsIn(settings))
    warn(path, 'Anyone with the file can read this. Keep it in Studio › Secrets, and write {secrets:name}.')
}

const HOST = /^\s*https?:\/\/[^/?#{]+(?=[/?#]|$)/i

/** The hosts that a step will reach. One that a template or a secret decides is left as a template. */
export function webEffects(url: string | undefined, signIn: z.output<typeof auth.schema> | undefined): Effect[] {
  return [url, signIn?.type === 'oauth2' ? signIn.token_url : undefined].flatMap((text) => {
    const host = URL.parse(HOST.exec(text ?? '')?.[0] ?? '')?.hostname.replace(/^\[|\]$|\.+$/g, '')
    return text ? [{ kind: 'web', target: host ?? '{{ }}' }] : []
  })
}

export function addressFault(url: string | undefined): string | undefined {
  return url === undefined || /^\s*(https?:\/\/|\{\{|\{secrets:)/i.test(url)
    ? undefined
    : '"url" needs an address that starts with https:// or http://.'
}
