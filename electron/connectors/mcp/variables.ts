import { Refusal } from '#shared/errors.ts'
import { textsIn } from '#shared/expr/template.ts'
import { providerDefinitions } from '#shared/providers.ts'
import { type SecretMention, secretVariable, withSecrets } from '#shared/secrets.ts'
import type { UserSettings } from '#shared/settings.ts'
import { findSecret, reservedSecrets, workspaceSecret } from '../../workspace/secrets.ts'
import { smallEnvironment } from '../processes/environment.ts'
import { findSecrets, type Revealed, spelledOutIn } from '../revealing.ts'
import { MCP_FILE, type McpServer } from './config.ts'

// `${NAME}` and `${NAME:-default}`, as other programs read them in the same file.

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g
/** Such as `${input:token}`, which only some editors fill in. */
const OTHER_FORM = /\$\{(?!secrets:)[^}]*\}/
/** Hiding every value would spoil replies that name the same folder or project. */
const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie|(^|[_-])(pat|pwd|dsn)$/i

type Asker = { workspace: string; settings: UserSettings }
/** Its `key` is all that is written there, since two places may give one variable different defaults. */
type Variable = SecretMention & { name: string; fallback: string | undefined }
/** `asked` is the name under which it needs a yes. */
type Found = { value: string; isSecret?: true; asked?: string }

export function variablesIn(server: McpServer): Variable[] {
  return [...textsIn(server)].flatMap(([path, text]) =>
    Array.from(text.matchAll(VARIABLE), ({ 0: key, 1: name = '', 2: fallback, index: at }) => {
      return { path: [...path], at, key, name, fallback }
    }),
  )
}

/** In a command and its arguments, it may be meant for a shell. */
function refuseOtherForms(server: McpServer): void {
  for (const [, text] of textsIn('url' in server ? server : server.env)) {
    const [written] = OTHER_FORM.exec(text.replace(VARIABLE, '')) ?? []
    if (written)
      throw new Refusal(`${MCP_FILE} has ${written}, which cannot be filled in. Write \${NAME} or \${NAME:-default}.`)
  }
}

function isReserved(name: string, settings: UserSettings): boolean {
  const usual = Object.values(providerDefinitions).flatMap(({ hosting }) => hosting?.variables ?? [])
  const reserved = [...reservedSecrets(settings), ...usual]
  return reserved.includes(name.toUpperCase()) || reserved.includes(secretVariable(name))
}

/** A secret of the same name comes first, since an app that was not started from a shell has none of its variables. */
async function find({ name, key, fallback }: Variable, server: McpServer, asker: Asker): Promise<Found> {
  if (isReserved(name, asker.settings)) return { ...(await workspaceSecret(name, asker.workspace)), isSecret: true }
  const value = process.env[name]
  const isGivenAnyway = Object.hasOwn(smallEnvironment(), name)
  const secret = isGivenAnyway ? undefined : await findSecret({ key: name, workspace: asker.workspace })
  if (secret) return { value: secret.value, isSecret: true, asked: secret.scope === 'user' ? name : undefined }
  if (value) return { value, asked: isGivenAnyway && 'command' in server ? undefined : `$${name}` }
  const otherwise = fallback ?? value
  if (otherwise !== undefined) return { value: otherwise }
  throw new Refusal(
    `${MCP_FILE} has ${key}, which is not set. Set that variable, or add a secret of that name in Studio › Secrets.`,
    { code: 'secret_not_set', details: { name } },
  )
}

/** Secrets and variables go in at once, so that a value is never read as the name of another. */
export async function revealServer(server: McpServer, asker: Asker): Promise<Revealed<McpServer>> {
  refuseOtherForms(server)
  const [secrets, variables] = [spelledOutIn(server), variablesIn(server)]
  const { value: values, mask, usersOwn } = await findSecrets(secrets, asker)
  for (const variable of variables) {
    const { value, isSecret, asked } = await find(variable, server, asker)
    values.set(variable.key, value)
    if (asked && !usersOwn.includes(asked)) usersOwn.push(asked)
    const isNamedSecret = [variable.name, String(variable.path.at(-1))].some((name) => SECRET_NAME.test(name))
    if (isSecret || (asked && isNamedSecret)) mask.add(value)
    else mask.add(URL.parse(value)?.password ?? '')
  }
  return { value: withSecrets(server, [...secrets, ...variables], values), mask, usersOwn }
}
