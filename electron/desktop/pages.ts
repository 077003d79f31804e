import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol, session, shell } from 'electron'
import { APP_ROOT } from '../workspace/home.ts'

// Where the window's pages come from, and all that they may not do.

const SCHEME = 'stepwell'
export const PAGE = `${SCHEME}://app/index.html`
const PAGES_FOLDER = path.join(APP_ROOT, 'out/renderer')

// Monaco and React Flow write styles of their own.
const CONTENT_POLICY =
  "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"

/** Must come before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

/**
 * Whatever a workflow sends goes through Node, so Chromium needs no network at all: not for a dictionary, not to look
 * a link's host up ahead of a click, and not to search for a proxy. Must come before the app is ready.
 */
export function stayOffline(): void {
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
}

export function servePages(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const file = path.join(PAGES_FOLDER, new URL(url).pathname)
    const found =
      file.startsWith(`${PAGES_FOLDER}${path.sep}`) &&
      (await net.fetch(pathToFileURL(file).href).catch(() => undefined))
    if (!found) return new Response(null, { status: 404 })
    const headers = {
      'content-type': found.headers.get('content-type') ?? '',
      'content-security-policy': CONTENT_POLICY,
    }
    return new Response(found.body, { headers })
  })

  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  session.defaultSession.setPermissionCheckHandler(() => false)
  // The spelling checker would download its dictionaries.
  session.defaultSession.setSpellCheckerLanguages([])
  session.defaultSession.setSpellCheckerEnabled(false)

  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.url === contents.getURL() || event.preventDefault())
    contents.setWindowOpenHandler(({ url }) => {
      if (/^https?:\/\//i.test(url)) void shell.openExternal(url)
      return { action: 'deny' }
    })
  })
}
