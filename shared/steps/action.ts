import type { ApiConnection, Connections } from '../connections/connection.ts'
import { checkConnection, connectionSetting, effectsThrough } from '../connections/setting.ts'
import { hasTemplate } from '../expr/template.ts'
import { type Mend, nearestKey, nearestValue, REMOVE } from '../flow/check/fixes.ts'
import type { WorkspaceInfo } from '../flow/check/workspace-info.ts'
import { fitArguments, type Misfit, type Pending } from '../openapi/arguments.ts'
import { isAddress, type Operation, operationKey } from '../openapi/operation.ts'
import { shapeOfPages } from '../openapi/paging.ts'
import { optionsIn } from '../openapi/schema.ts'
import type { Effect } from '../permissions/effects.ts'
import { namedValues, plainText, required, toggle } from '../schema/setting.ts'
import { asData, describeShape, optionsOf } from '../schema/shape.ts'
import { own } from '../value.ts'
import { onlyReads } from './api-call.ts'
import { type CheckContext, defineStep } from './definition.ts'
import { type EveryPage, pages } from './pages.ts'
import { webEffects } from './web.ts'

export const hasActions = ({ app, openapi }: ApiConnection): boolean => (app ?? openapi) !== undefined

export function operationOf(
  { connection, operation }: { connection?: unknown; operation?: unknown },
  { operations }: WorkspaceInfo,
): Operation | undefined {
  return own(operations, operationKey(connection, operation))?.operation
}

type Paging = { all_pages?: boolean; pages?: EveryPage | { type: 'first' } }

/** Undefined where one request is all that is known to be wanted. */
export function pagesOf({ all_pages, pages: told }: Paging, operation: Operation): Paging['pages'] {
  // A ready-made app's list is whole unless the step says otherwise.
  if (operation.recipe) return operation.pages && (told ?? (all_pages === false ? { type: 'first' } : operation.pages))
  if (told || all_pages === undefined) return told
  return all_pages ? (operation.pages ?? { type: 'link' }) : { type: 'first' }
}

export function isReading({ method, recipe }: Operation): boolean {
  return onlyReads(method) || recipe?.reads === true
}

/** A step that asks for pages is taken to change nothing. */
export function pagingFault(settings: Paging, operation: Operation): string | undefined {
  const { id, method, recipe } = operation
  const isPaged = settings.all_pages || (pagesOf(settings, operation)?.type ?? 'first') !== 'first'
  if (!isPaged || method === 'GET' || recipe?.reads) return undefined
  return `Only a GET request can fetch pages, and ${id} is a ${method}.`
}

/** A description that has not been fetched yet is fetched by the run. */
function actionEffects(name: string, connections: Connections): Effect[] {
  const effects = effectsThrough(name, connections)
  const connection = own(connections, name)?.connection
  const openapi = (connection && 'openapi' in connection && connection.openapi) || ''
  const fetching = isAddress(openapi) ? webEffects(openapi, undefined) : []
  return [...effects, ...fetching.filter(({ target }) => !effects.some((effect) => effect.target === target))]
}

/** Any text may be a number or JSON by the time of the run, so only a list or a record can be told to be wrong. */
function pendingIn({ shapeOf }: CheckContext): Pending {
  return (text, schema) => {
    if (!hasTemplate(text)) return text.includes('{secrets:') ? {} : undefined
    const shape = shapeOf(text)
    const isPlain = optionsIn(schema).every(
      ({ type, format }) => type && type !== 'array' && type !== 'object' && format !== 'binary',
    )
    const hasParts = !shape.isInferred && optionsOf(shape).every(({ kind }) => kind === 'list' || kind === 'record')
    return isPlain && hasParts ? { gives: describeShape(shape) } : {}
  }
}

function mendOf({ kind, known }: Misfit): Mend | undefined {
  return known && (kind === 'wrong' ? nearestValue(known) : nearestKey(known))
}

/** Gives it if it can be used. */
function checkOperation(key: string, { info, complain, warn }: CheckContext): Operation | undefined {
  const entry = own(info.operations, key)
  if (!entry || entry.operation) return entry?.operation
  const tell = entry.isUnfetched ? warn : complain
  tell([entry.at], entry.fault, entry.known && nearestValue(entry.known))
  return undefined
}

export const action = defineStep({
  label: 'Use an app',
  description: 'Does one of a connection’s actions, such as creating an issue, and gives the reply.',
  keywords: 'openapi swagger operation integration connection slack discord github gitea sheets',
  composerHint:
    'Prefer it to api_call where a connection lists the operation. "arguments" has the parameters by name, and "body". Text becomes the number or boolean that is wanted. Data: the reply’s body itself, or with all_pages one list of the items. A list that has more pages fails unless all_pages is true or false.',
  group: 'Apps and services',
  icon: 'Zap',
  idPrefix: 'action',
  settings: {
    connection: required(connectionSetting('api', {}, hasActions)),
    operation: required(plainText({ label: 'Action' }, 'operation')),
    arguments: { ...namedValues({ label: 'Arguments' }), control: 'operation-arguments', takesSecrets: true },
    all_pages: {
      ...toggle({ label: 'Pages', help: 'One request fails if its reply says that there is more.' }),
      control: 'all-pages',
    },
    pages: {
      ...pages,
      label: 'How it gives pages',
      placeholder: 'As its description suggests',
      help: 'Needed only where all_pages cannot tell from the description, or for a higher limit.',
      shownIf: ({ all_pages }) => all_pages === true,
    },
  },
  summary: ({ connection, operation }) => connection && [connection, operation].filter(Boolean).join(': '),
  input: 'ignores',
  output: 'new',
  touches: 'world',
  // Only the description tells what an operation does, and only a GET has pages.
  changes: ({ connection, operation, all_pages }) => (all_pages ? [] : [`${connection}: ${operation}`]),
  sourceFiles: ({ connection, operation }) => (connection === undefined ? [] : [['connection', connection, operation]]),
  effects: ({ connection }, connections) => (connection === undefined ? [] : actionEffects(connection, connections)),
  dataShape(settings, info) {
    const operation = operationOf(settings, info)
    if (!operation) return undefined
    const paging = pagesOf(settings, operation)
    return paging && paging.type !== 'first' ? shapeOfPages(operation.reply, paging.items) : asData(operation.reply)
  },
  check(settings, context) {
    const { complain, warn } = context
    const connection = checkConnection(settings.connection, 'api', context)
    const operation = connection && checkOperation(operationKey(settings.connection, settings.operation), context)
    if (!operation) return
    const { id, server = '', replyFault } = operation
    for (const misfit of fitArguments(operation, settings.arguments ?? {}, pendingIn(context)).misfits) {
      const tell = misfit.kind === 'unlisted' ? warn : complain
      const about = misfit.kind === 'missing' ? ({ code: 'value_missing', details: {} } as const) : mendOf(misfit)
      tell(['arguments', ...misfit.path], misfit.message, about)
    }
    const unpaged = pagingFault(settings, operation)
    if (unpaged) complain([settings.pages ? 'pages' : 'all_pages'], unpaged, REMOVE)
    else if (settings.pages && settings.all_pages === (settings.pages.type === 'first'))
      complain(['pages'], '"pages" and "all_pages" disagree. Take one of them out.', REMOVE)
    if (replyFault)
      warn(['operation'], `The description of "${settings.connection}" does not tell what ${id} gives. ${replyFault}`)
    const elsewhere = URL.parse(server)?.origin
    if (elsewhere && elsewhere !== URL.parse(connection.base_url ?? '')?.origin)
      warn(
        ['operation'],
        `Its description puts ${id} at ${server}, but it is sent to the connection’s own address. If that fails, make a second connection for it.`,
      )
  },
})
