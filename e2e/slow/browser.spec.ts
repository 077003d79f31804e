import { test as base, expect } from '@playwright/test'
import { openBrowser } from '../../electron/agents/browser/browser.ts'
import { findBrowser } from '../../electron/agents/browser/installed.ts'
import { Paused } from '../../shared/run/context.ts'
import { refOf, serveSite } from '../support/site.ts'

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async site({}, use) {
    const site = await serveSite({})
    await use(site)
    site.close()
  },
  async start({ site: _ }, use) {
    const opened = []
    await use(
      async ({
        web = {},
        permit = async () => {},
        signal = new AbortController().signal,
        onlyReads = false,
        ...rest
      } = {}) => {
        const usual = { enabled: true, allow_private: true, allow_domains: [], deny_domains: [] }
        opened.push(await openBrowser({ guard: { web: { ...usual, ...web }, permit, ...rest }, signal, onlyReads }))
        return opened.at(-1)
      },
    )
    for (const browser of opened) await browser.close()
  },
})

const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end()

test('the browser opens, types, clicks and follows a pop-up, asking once for each host', async ({ site, start }) => {
  site.pages['/'] = `<form action="/find"><input name="q" aria-label="Search">
    <select name="size" aria-label="Size"><option>Small<option>Large</select></form>`
  site.pages['/find'] = `<a href="${site.elsewhere}/tea" target="_blank">Oolong</a>`
  site.pages['/tea'] = '<h1>Oolong costs 12</h1>'
  const asked = []
  const browser = await start({ permit: async (host) => void asked.push(host) })

  const { snapshot } = await browser.open(site.here)
  await browser.type(refOf(snapshot, 'Size'), 'Large', false)
  const found = await browser.type(refOf(snapshot, 'Search'), 'green tea', true)
  expect(found.url).toBe(`${site.here}/find?q=green+tea&size=Large`)
  await expect(browser.click('e999')).rejects.toThrow('Nothing on the page has the ref')
  const tea = await browser.click(refOf(found.snapshot, 'Oolong'))
  expect(tea).toEqual({ url: `${site.elsewhere}/tea`, snapshot: expect.stringContaining('Oolong costs 12') })
  expect(asked).toEqual(['127.0.0.1', 'localhost'])
})

test('in a trial a page’s own script can read, and cannot post', async ({ site, start }) => {
  const methods = []
  site.pages['/api'] = ({ method }, response) => response.end(String(methods.push(method)))
  site.pages['/'] = `<script>for (const method of ['POST', 'GET']) try {
    const request = new XMLHttpRequest(); request.open(method, '/api', false); request.send() } catch {}</script>`
  await (await start({ onlyReads: true })).open(site.here)
  expect(methods).toEqual(['GET'])
  await (await start()).open(site.here)
  expect(methods).toEqual(['GET', 'POST', 'GET'])
})

const PARTS = ['fetch', 'frame', 'hop', 'image', 'socket', 'worker']
for (const [name, rules, reached] of [
  ['pass unasked where no rule denies them', {}, PARTS],
  ['are refused by deny_domains', { web: { deny_domains: ['localhost'] } }, []],
  ['are refused by a deny rule', { denyingRule: (host) => (host === 'localhost' ? 'web(local*)' : undefined) }, []],
]) {
  test(`a page's own requests ${name}`, async ({ site, start }) => {
    const there = site.elsewhere
    site.pages['/away'] = redirectTo(`${there}/hop`)
    site.pages['/'] = `<body><script>
      const over = (target) => new Promise((done) => { target.onload = target.onerror = target.onmessage = done })
      const add = (tag, src) => over(document.body.appendChild(Object.assign(document.createElement(tag), { src })))
      const work = 'fetch("${there}/worker", { mode: "no-cors" }).finally(() => postMessage(1))'
      Promise.allSettled([
        add('img', '${there}/image'), add('img', '/away'), add('iframe', '${there}/frame'),
        fetch('${there}/fetch'), over(new WebSocket('${there.replace('http', 'ws')}/socket')),
        over(new Worker(URL.createObjectURL(new Blob([work])))),
      ]).then(() => document.body.append('All tried'))
    </script>`
    const asked = []
    const browser = await start({ ...rules, permit: async (host) => void asked.push(host) })
    await browser.open(site.here)
    await expect.poll(async () => (await browser.read()).snapshot).toContain('All tried')
    const seen = site.requests.filter((request) => request.startsWith('localhost/'))
    expect([...new Set(seen)].sort()).toEqual(reached.map((part) => `localhost/${part}`))
    expect(asked).toEqual(['127.0.0.1'])
  })
}

test('a link, a redirect and a pop-up to a new host each pause before any request', async ({ site, start }) => {
  site.pages['/away'] = redirectTo(`${site.elsewhere}/`)
  site.pages['/'] = `<a href="${site.elsewhere}/">Link</a> <a href="/away">Redirect</a>
    <button onclick="window.open('${site.elsewhere}/')">Pop-up</button>`
  const paused = new Paused()
  const browser = await start({ permit: (host) => (host === 'localhost' ? Promise.reject(paused) : Promise.resolve()) })
  await browser.open(site.here)
  for (const name of ['Link', 'Redirect', 'Pop-up']) {
    const { snapshot } = await browser.read()
    await expect(browser.click(refOf(snapshot, name)), name).rejects.toBe(paused)
  }
  await expect(browser.open(`${site.here}/away`)).rejects.toBe(paused)
  expect(site.requests.filter((request) => request.startsWith('localhost'))).toEqual([])
})

test('files, downloads and a dead server each fail with their own reason', async ({ site, start }) => {
  site.pages['/report'] = (_, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('x')
  const browser = await start()
  await expect(browser.open(import.meta.url)).rejects.toThrow('is not a web address')
  await expect(browser.open(`${site.here}/report`)).rejects.toThrow(/download/i)
  site.close()
  await expect(browser.open(site.here)).rejects.toThrow('nothing is listening there')
})

test('this machine is out of reach without allow_private', async ({ site, start }) => {
  const browser = await start({ web: { allow_private: false } })
  await expect(browser.open(site.here)).rejects.toThrow('not a public address')
  expect(site.requests).toEqual([])
})

test('Stop ends a page that never loads, and hangs up', async ({ site, start }) => {
  const stop = new AbortController()
  const hungUp = new Promise((resolve) => {
    site.pages['/'] = (_, response) => {
      response.on('close', resolve)
      stop.abort(new Error('Stopped'))
    }
  })
  const browser = await start({ signal: stop.signal })
  await expect(browser.open(site.here)).rejects.toThrow('Stopped')
  await hungUp
})

test('with no browser it says which to install', () => {
  const { PATH } = process.env
  process.env.PATH = ''
  try {
    expect(() => findBrowser([])).toThrow('Google Chrome, Microsoft Edge or Chromium')
  } finally {
    process.env.PATH = PATH
  }
})
