import { checkConnection, connectionFiles, connectionSetting, effectsThrough } from '../connections/setting.ts'
import { changeTo, setTo } from '../flow/check/fixes.ts'
import { choice, namedValues, plainText, templatedText, templatedValue } from '../schema/setting.ts'
import { NUMBER, recordOf, UNKNOWN } from '../schema/shape.ts'
import { syntaxOfBody } from './body.ts'
import { defineStep } from './definition.ts'
import { checkEncoding } from './encoding.ts'
import { pages } from './pages.ts'
import { address, addressFault, auth, pairs, warnOfPlainSecrets, webEffects } from './web.ts'

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'] as const

export const apiCall = defineStep({
  label: 'Call an API',
  description: 'Sends an HTTP request, and gives the reply’s status, headers and body.',
  composerHint:
    'Text: the body. Data: {status, headers, body}, where a download’s body is a file. "form" sends fields and files. Status 400 and up fails. In "pages", items and next are keys of the reply, and parameter is a name in the query.',
  keywords: 'url rest fetch download look up lookup get post http web page website',
  group: 'Apps and services',
  icon: 'Globe',
  idPrefix: 'api',
  settings: {
    connection: connectionSetting('api', {
      placeholder: 'None',
      help: 'It signs in, and the address may go on from its own, as in /orders.',
    }),
    method: choice(
      { label: 'Method' },
      METHODS.map((value) => ({ value, label: value })),
    ),
    url: address({ label: 'Address', placeholder: 'https://example.com/orders/{{ input }}' }),
    query: pairs({ label: 'Query' }),
    headers: pairs({ label: 'Headers' }),
    body: {
      ...templatedText({ label: 'Text body', placeholder: 'The step’s input' }, 'code'),
      syntax: syntaxOfBody,
      refusesNull: true,
      takesSecrets: true,
      shownIf: ({ method, json, form }) => sendsBody(method) && (json ?? form) === undefined,
    },
    json: {
      ...templatedValue({ label: 'JSON body' }),
      control: 'json',
      refusesNull: true,
      takesSecrets: true,
      shownIf: ({ method, body, form }) => sendsBody(method) && (body ?? form) === undefined,
    },
    form: {
      ...namedValues({ label: 'Form fields', help: 'Sent as a web form sends them. A value may be a file.' }),
      takesSecrets: true,
      shownIf: ({ method, body, json }) => sendsBody(method) && (body ?? json) === undefined,
    },
    auth: { ...auth, shownIf: ({ connection }) => !connection },
    pages: { ...pages, shownIf: ({ method = 'GET' }) => /^GET$/i.test(String(method)) },
    encoding: plainText({ label: 'Reply’s encoding', placeholder: 'As the reply says' }),
  },
  summary: ({ method = 'GET', ...site }) => site.url && `${method} ${shownAddress(site).replace(/^https?:\/\//, '')}`,
  input: 'sends',
  ignoresInput: ({ method = 'GET', body, json, form }) =>
    !['POST', 'PUT', 'PATCH'].includes(method) || body !== undefined || json !== undefined || form !== undefined,
  output: 'new',
  touches: 'world',
  changes: ({ method = 'GET', ...site }) => (onlyReads(method) ? [] : [`${method} ${shownAddress(site)}`]),
  sourceFiles: connectionFiles,
  effects: ({ connection, url, auth: signIn }, connections) =>
    connection === undefined ? webEffects(url, signIn) : effectsThrough(connection, connections),
  dataShape: () => recordOf({ status: NUMBER, headers: UNKNOWN, body: UNKNOWN }),
  check(settings, context) {
    const { complain, warn } = context
    const { connection, url, method = 'GET' } = settings
    warnOfPlainSecrets(settings, warn)
    checkEncoding(settings.encoding, complain)
    checkConnection(connection, 'api', context)
    if (connection && settings.auth)
      complain(['auth'], 'The connection signs in. Take "auth" out, or else the connection.')
    const fault = connection === undefined && addressFault(url)
    if (fault) complain(['url'], fault)
    if (settings.pages && settings.pages.type !== 'first' && method !== 'GET')
      complain(['pages'], 'Only a GET request can fetch pages.')
    const [first, second] = (['body', 'json', 'form'] as const).filter((key) => settings[key] !== undefined)
    if (second) complain([second], `Give "${first}" or "${second}", but not both.`)
    else if (first && !sendsBody(method))
      complain(
        ['method'],
        `A ${method} request has no body. Choose another method, such as POST.`,
        setTo('POST', changeTo('POST')),
      )
  },
})

export function shownAddress({ connection, url = '' }: { connection?: string; url?: string }): string {
  return connection === undefined ? url : `${connection}: ${url}`
}

export function onlyReads(method: string): boolean {
  return ['GET', 'HEAD', 'OPTIONS'].includes(method)
}

function sendsBody(method: unknown = 'GET'): boolean {
  return !/^(GET|HEAD)$/i.test(String(method))
}
