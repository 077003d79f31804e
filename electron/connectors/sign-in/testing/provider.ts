import { randomBytes } from 'node:crypto'
import { OAuth2Server } from 'oauth2-mock-server'
import { onTestFinished } from 'vitest'
import { startServer } from '../../http/testing/servers.ts'

/**
 * A token service on loopback, and an API that takes its tokens. Each refresh token works once, and tokens are longer
 * than an entry of Windows' keychain. All start with `tok-`.
 */
export async function startProvider() {
  const mock = new OAuth2Server()
  await mock.issuer.keys.generate('ES256')
  await mock.start(0, '127.0.0.1')
  onTestFinished(async () => void (mock.listening && (await mock.stop())))
  const url = `http://127.0.0.1:${mock.address().port}`
  const [access, refresh] = [new Set<string>(), new Set<string>()]
  /** The forms that the token service was sent. */
  const grants: Record<string, string>[] = []
  const next = { seconds: 3600, isDown: false, onGrant: (): unknown => undefined }
  const token = (): string => `tok-${randomBytes(1000).toString('hex')}`
  mock.service.on('beforeResponse', (response, { body: form }) => {
    grants.push(form)
    if (next.isDown) Object.assign(response, { statusCode: 503, body: {} })
    else if (form.grant_type === 'refresh_token' && !refresh.delete(form.refresh_token))
      Object.assign(response, { statusCode: 400, body: { error: 'invalid_grant', error_description: 'Revoked.' } })
    else {
      response.body = { token_type: 'Bearer', access_token: token(), refresh_token: token(), expires_in: next.seconds }
      access.add(`Bearer ${response.body.access_token}`)
      refresh.add(response.body.refresh_token)
      next.onGrant()
    }
  })
  /** The requests that the API has carried out. */
  const taken: string[] = []
  const api = await startServer((request, response) => {
    if (!access.has(request.headers.authorization ?? '')) return response.writeHead(401).end()
    taken.push(`${request.method} ${request.url}`)
    return response.end(JSON.stringify(request.headers))
  })
  const auth = {
    type: 'oauth2',
    grant: 'code',
    client_id: 'stepwell',
    authorization_url: `${url}/authorize`,
    token_url: `${url}/token`,
  }
  function revoke(): void {
    access.clear()
    refresh.clear()
  }
  return { mock, url, api, auth, access, grants, next, taken, revoke }
}
