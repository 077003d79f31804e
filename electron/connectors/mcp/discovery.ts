import {
  checkResourceAllowed,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  registerClient,
} from '@modelcontextprotocol/client'
import { Refusal } from '#shared/errors.ts'
import { isObject, own } from '#shared/value.ts'
import { guardedFetch } from '../http/fetch.ts'
import type { WebCall } from '../http/guard.ts'
import type { ClientSource } from '../sign-in/grants.ts'
import type { Client } from '../sign-in/kept.ts'
import { MCP_FILE, readMcpFile } from './config.ts'

const PING = {
  method: 'POST',
  headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
  body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
}

async function discover(
  url: string,
  clientId: string | undefined,
  redirect: string | undefined,
  call: WebCall,
): Promise<Client> {
  const fetchFn = guardedFetch({ url }, call)
  const refusal = await fetchFn(url, PING)
  await refusal.body?.cancel()
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal)
  const found = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn })
  const { authorizationServerMetadata: metadata, resourceMetadata } = found
  if (!metadata)
    throw new Refusal('The server does not say where to sign in. It may need no sign-in, or a key in its headers.')
  const resource = resourceMetadata?.resource ?? url
  // Or a server could get the tokens that are meant for another.
  if (!checkResourceAllowed({ requestedResource: url, configuredResource: resource }))
    throw new Refusal(`The server asks for the sign-in of another, ${resource}.`)
  if (!clientId && !metadata.registration_endpoint)
    throw new Refusal(
      `Its service registers no clients. Make one there, and put "oauth": {"clientId": "…"} in its entry in ${MCP_FILE}.`,
    )
  const scopes = scope?.split(' ') ?? resourceMetadata?.scopes_supported ?? []
  if (metadata.scopes_supported?.includes('offline_access') && !scopes.includes('offline_access'))
    scopes.push('offline_access')
  const clientMetadata = {
    client_name: 'Stepwell',
    application_type: 'native',
    redirect_uris: redirect ? [redirect] : [],
    grant_types: [redirect ? 'authorization_code' : 'urn:ietf:params:oauth:grant-type:device_code', 'refresh_token'],
    token_endpoint_auth_method: 'none',
  }
  const { client_id, client_secret } = clientId
    ? { client_id: clientId, client_secret: undefined }
    : await registerClient(found.authorizationServerUrl, { metadata, clientMetadata, fetchFn })
  const device = 'device_authorization_endpoint' in metadata ? metadata.device_authorization_endpoint : undefined
  return {
    client_id,
    client_secret,
    scopes,
    resource,
    issuer: metadata.issuer,
    authorization_url: metadata.authorization_endpoint,
    token_url: metadata.token_endpoint,
    device_url: typeof device === 'string' ? device : undefined,
  }
}

/** Asks the server where to sign in, and registers there, unless its entry names a client as other programs do. */
export function serverClient(workspace: string, name: string, url: string): ClientSource {
  const file = readMcpFile(workspace)
  const entry = 'entries' in file ? own(file.entries, name) : undefined
  const { clientId, callbackPort } = isObject(entry) && isObject(entry.oauth) ? entry.oauth : {}
  return {
    redirect_uri: typeof callbackPort === 'number' ? `http://localhost:${callbackPort}/callback` : undefined,
    find: (redirect, call) => discover(url, typeof clientId === 'string' ? clientId : undefined, redirect, call),
  }
}
