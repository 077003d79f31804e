import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { test as appTest, expect, ROOT } from './support/app.ts'
import { card } from './support/canvas.ts'
import { serveSite } from './support/site.ts'

const test = appTest.extend<{ site: Awaited<ReturnType<typeof serveSite>> }>({
  async site({ app: _ }, use) {
    const site = await serveSite({ '/': 'A page', '/code.js': 'window.ran = true' })
    await use(site)
    site.close()
  },
})

// The numbers are those of the checklist in Electron's security guide. 19, the fuses, is tested on the packaged app.
test('Electron’s security checklist holds', async ({ app, site }) => {
  app.write('note.txt', 'private')
  const page = await app.launch()
  const address = page.url()
  const note = pathToFileURL(path.join(app.workspace, 'note.txt')).href
  await app.inMain(({ shell }) => {
    globalThis.sentOut = []
    shell.openExternal = async (url) => void globalThis.sentOut.push(url)
  })

  await test.step('1, 18: all content is the app’s own, from its own scheme, which serves nothing else', async () => {
    expect([address, await page.evaluate(() => isSecureContext)]).toEqual(['stepwell://app/index.html', true])
    const statusOf = (url) => app.inMain(async ({ net }, url) => (await net.fetch(url)).status, url)
    expect(await statusOf(address)).toBe(200)
    for (const way of ['../main/main.cjs', '..%2Fmain%2Fmain.cjs', '%2e%2e/main/main.cjs', '..\\main\\main.cjs'])
      expect(await statusOf(`stepwell://app/${way}`)).toBe(404)
  })

  await test.step('2, 3, 4, 6, 8, 9, 10, 11, 12: the window’s preferences', async () => {
    const preferences = await app.inMain(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    )
    expect(preferences).toMatchObject({
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      contextIsolation: true,
      sandbox: true,
      webSecurity: true,
      allowRunningInsecureContent: false,
      experimentalFeatures: false,
      webviewTag: false,
    })
    expect(preferences.enableBlinkFeatures ?? '').toBe('')
    expect(await page.evaluate(() => 'loadURL' in document.createElement('webview'))).toBe(false)
  })

  await test.step('2, 20: the page has no Node, and a bridge of two functions that hands over no event', async () => {
    const found = await page.evaluate(() => [typeof require, typeof process, ...Object.keys(window.stepwell)])
    expect(found).toEqual(['undefined', 'undefined', 'call', 'listen'])
    await page.evaluate(() => window.stepwell.listen((...given) => Object.assign(window, { given })))
    await app.inMain(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.send('change', { topic: 'runs' }),
    )
    await expect.poll(() => page.evaluate(() => window.given)).toEqual([{ topic: expect.any(String) }])
  })

  await test.step('5: every permission is denied', async () => {
    const answers = await page.evaluate(async () => [
      await Notification.requestPermission(),
      ...(await Promise.all(
        ['geolocation', 'camera', 'microphone', 'clipboard-read'].map(
          async (name) => (await navigator.permissions.query({ name })).state,
        ),
      )),
    ])
    expect(answers).toEqual(Array(5).fill('denied'))
  })

  await test.step('7: the content policy stops inline code, eval, and all that is from elsewhere', async () => {
    await page.evaluate(
      ({ here, note }) => {
        window.stopped = new Set()
        addEventListener('securitypolicyviolation', (event) => window.stopped.add(event.effectiveDirective))
        const add = (tag, keys) => document.body.append(Object.assign(document.createElement(tag), keys))
        add('script', { textContent: 'window.ran = true' })
        add('script', { src: `${here}/code.js` })
        add('img', { src: here })
        add('iframe', { src: here })
        add('div', { innerHTML: '<img src="none.png" onerror="window.ran = true">' })
        setTimeout('window.ran = true')
        for (const url of [here, note]) fetch(url).then(() => Object.assign(window, { ran: true }), String)
      },
      { here: site.here, note },
    )
    await expect
      .poll(() => page.evaluate(() => [...window.stopped].sort()))
      .toEqual(['connect-src', 'frame-src', 'img-src', 'script-src', 'script-src-attr', 'script-src-elem'])
    expect(await page.evaluate(() => window.ran)).toBeUndefined()
  })

  await test.step('14, 15: no window opens, and only web addresses go to the system', async () => {
    const opened = await page.evaluate(
      (urls) => urls.map((url) => window.open(url)),
      [note, 'stepwell://app/index.html', 'other-program:go', `${site.here}/link`],
    )
    expect(opened).toEqual([null, null, null, null])
    await expect.poll(() => app.inMain(() => globalThis.sentOut)).toEqual([`${site.here}/link`])
  })

  await test.step('17: a call from another page, or one of the wrong shape, is refused', async () => {
    const reply = await app.inMain(
      async ({ BrowserWindow }, preload) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } })
        await other.loadURL('data:text/html,Another page')
        return other.webContents
          .executeJavaScript(`stepwell.call('workspaces.list', {})`)
          .finally(() => other.destroy())
      },
      path.join(ROOT, 'out/preload/preload.cjs'),
    )
    expect(reply).toEqual({ error: 'There is no such call.' })
    const ask = (...call) => page.evaluate((call) => window.stepwell.call(...call), call)
    expect(await ask('constructor', {})).toEqual({ error: 'There is no such call.' })
    expect(await ask('workspaces.list', { more: 1 })).toHaveProperty('error')
    expect(await ask('workspaces.list', {})).toHaveProperty('value')
  })

  await test.step('13: the page cannot go elsewhere', async () => {
    await app.inMain(({ BrowserWindow }) => {
      BrowserWindow.getAllWindows()[0].webContents.on('will-navigate', ({ defaultPrevented }) => {
        globalThis.wasStopped = defaultPrevented
      })
    })
    await page.evaluate((url) => location.assign(url), site.here)
    await expect.poll(() => app.inMain(() => globalThis.wasStopped)).toBe(true)
    expect(page.url()).toBe(address)
  })

  expect(site.requests).toEqual([])
  // Chromium reports each refusal as an error.
  app.faults.length = 0
})

test('markup and script in titles, forms, outputs, errors and receipts stay text', async ({ app, site }) => {
  const markup = (place) => `<b id=planted>${place}</b><img src=${site.here} onerror=ran=1><script>ran=1</script>`
  const markdown = `![picture](${site.here}/picture) [link](javascript:ran=1)`
  const components = [
    { id: 'root', component: 'Column', children: ['words', 'note', 'pick', 'picture', 'go'] },
    { id: 'words', component: 'Text', text: `${markup('text')}\n\n${markdown}` },
    { id: 'note', component: 'TextField', label: markup('field'), value: { path: '/note' } },
    {
      id: 'pick',
      component: 'ChoicePicker',
      label: 'Pick',
      value: { path: '/pick' },
      options: [{ label: markup('option'), value: 'a' }],
    },
    { id: 'picture', component: 'Image', url: `${site.here}/image`, description: markup('image') },
    { id: 'go', component: 'Button', child: 'go-label', action: { event: { name: 'go' } } },
    { id: 'go-label', component: 'Text', text: 'Go on' },
  ]
  app.writeFlow('f', {
    title: markup('workflow'),
    description: markup('description'),
    nodes: [
      { id: 'rows', type: 'set', title: markup('step'), value: [{ [markup('column')]: markup('cell') }] },
      {
        id: 'ask',
        type: 'human_task',
        instructions: markup('task'),
        form: { data: { note: '', pick: [] }, components },
      },
      { id: 'end', type: 'read_file', path: markup('error').replaceAll('/', '') },
    ],
    edges: [
      { from: 'rows', to: 'ask', label: markup('link') },
      { from: 'ask', to: 'end' },
    ],
  })
  const page = await app.launch()
  async function expectAsText(...places) {
    for (const place of places) await expect(page.locator('body')).toContainText(`<b id=planted>${place}<`)
    await expect(page.locator('#planted, body img[src], body script, [href^=javascript]')).toHaveCount(0)
  }

  await expectAsText('description')
  await app.pick('f')
  await expectAsText('step', 'link')
  await app.run(markup('input'))
  await expectAsText('task')
  await card(page, 'rows').click()
  await expectAsText('column', 'cell')
  await app.button('Tasks').click()
  await expectAsText('task', 'field', 'option', 'image', 'text')
  await expect(page.getByRole('link', { name: /Not loaded/ })).toHaveAttribute('href', `${site.here}/image`)
  await app.button('Go on').click()
  await app.button('Runs').click()
  await app.page.locator('.run-table .opener').first().click()
  await expect(app.runStatus).toHaveText('Failed')
  for (const tab of await app.runPanel.getByRole('tab').all()) {
    await tab.click()
    await expect(page.locator('body')).toContainText('<b id=planted>error<')
    await expectAsText()
  }
  expect([await page.evaluate(() => window.ran), site.requests]).toEqual([undefined, []])
})
