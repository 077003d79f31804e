import { once } from 'node:events'
import http from 'node:http'
import { text } from 'node:stream/consumers'
import { AgentCard, Message } from '@a2a-js/sdk'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'
import { SMTPServer } from 'smtp-server'
import { test as desktopTest, expect } from './desktop.ts'

// Servers on the loopback address for the steps that go out.

async function listening(server, use, made) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  await use(made(server.address().port))
  server.close().closeAllConnections?.()
}

export const test = desktopTest.extend({
  /** Answers each request with what it was sent. */
  async shop({ app: _ }, use) {
    const requests = []
    const server = http.createServer(async (request, response) => {
      requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) })
      response.end(JSON.stringify(requests.at(-1)))
    })
    await listening(server, use, (port) => ({ url: `http://127.0.0.1:${port}`, requests }))
  },

  async mailServer({ app: _ }, use) {
    const mails = []
    const smtp = new SMTPServer({
      disableReverseLookup: true,
      onAuth: ({ password }, _session, answer) =>
        password === 'mail-password' ? answer(null, { user: 'me' }) : answer(new Error('No')),
      onData: async (stream, _session, done) => done(null, `Mail ${mails.push(await text(stream))}`),
    })
    await listening(smtp.server, use, (port) => ({ port, mails }))
  },

  /** Says what it is told, in capitals. */
  async remoteAgent({ app: _ }, use) {
    const routes = express()
    await listening(http.createServer(routes), use, (port) => {
      const url = `http://127.0.0.1:${port}`
      const card = AgentCard.fromJSON({
        name: 'Crier',
        version: '1',
        capabilities: {},
        supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
        skills: [{ id: 'shout', name: 'Shout' }],
      })
      const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {
        async execute({ userMessage }, bus) {
          const parts = [{ text: userMessage.parts[0].content.value.toUpperCase() }]
          bus.publish(AgentEvent.message(Message.fromJSON({ messageId: 'reply', role: 'ROLE_AGENT', parts })))
          bus.finished()
        },
        async cancelTask() {},
      })
      routes.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
      routes.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
      return url
    })
  },
})

export { expect }
