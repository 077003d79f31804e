import { PASSWORD, USER } from './servers.js'

/** Registers a client at a real Gitea, and gives the `auth` of a connection to it. */
export async function giteaAuth(gitea) {
  const application = { name: 'Stepwell', redirect_uris: ['http://127.0.0.1/callback'], confidential_client: false }
  const { client_id } = await gitea.api('POST', '/user/applications/oauth2', application)
  return {
    type: 'oauth2',
    grant: 'code',
    client_id,
    authorization_url: `${gitea.url}/login/oauth/authorize`,
    token_url: `${gitea.url}/login/oauth/access_token`,
  }
}

/** Does what a person does in the browser: logs in, answers Gitea's question, and is sent back. Gives that page's text. */
export async function consentAtGitea(address: string, granted = true) {
  const cookies = new Map()
  async function visit(path, form = undefined) {
    const reply = await fetch(new URL(path, address), {
      redirect: 'manual',
      headers: { cookie: [...cookies.values()].join('; ') },
      ...(form && { method: 'POST', body: new URLSearchParams(form) }),
    })
    for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0])
    const hidden = (await reply.text()).matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)
    return {
      fields: Object.fromEntries(Array.from(hidden, (found) => found.slice(1))),
      to: reply.headers.get('location'),
    }
  }
  await visit('/user/login', { ...(await visit('/user/login')).fields, user_name: USER, password: PASSWORD })
  const question = await visit(address)
  const back = question.to ?? (await visit('/login/oauth/grant', { ...question.fields, granted })).to
  return (await fetch(back)).text()
}

/** Keeps the app from opening a browser. The function that it gives waits for the next address that it would open. */
export async function catchBrowser(app) {
  await app.inMain(({ shell }) => {
    globalThis.opened = Promise.withResolvers()
    shell.openExternal = async (address) => globalThis.opened.resolve(address)
  })
  return (): Promise<string> =>
    app.inMain(async () => {
      const address = await globalThis.opened.promise
      globalThis.opened = Promise.withResolvers()
      return address
    })
}
