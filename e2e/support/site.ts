import { once } from 'node:events'
import http from 'node:http'

/** Serves pages on loopback, where `localhost` and `127.0.0.1` count as two hosts. A page is HTML, or a handler. */
export async function serveSite(pages) {
  const requests: string[] = []
  const note = (request) => requests.push(`${request.headers.host.split(':')[0]}${request.url}`)
  const server = http.createServer((request, response) => {
    note(request)
    const page = pages[request.url.split('?')[0]]
    if (typeof page === 'function') return page(request, response)
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page)
  })
  server.on('upgrade', (request, socket) => {
    note(request)
    socket.destroy()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  return {
    pages,
    requests,
    here: `http://127.0.0.1:${port}`,
    elsewhere: `http://localhost:${port}`,
    close: () => server.close().closeAllConnections(),
  }
}

/** The ref that a snapshot gives to the element with this name. */
export function refOf(snapshot: string, name: string): string {
  return new RegExp(`"${name}".*?\\[ref=(\\w+)\\]`).exec(snapshot)[1]
}
