import { expect, test } from './support/model.ts'

test('hang', async ({ app, model, desktop }) => {
  test.setTimeout(60000)
  app.writeSettings(model.settings)
  app.writeFlow('f', { nodes: [{ id: 'a', type: 'agent', instructions: 'Sum up.' }] })
  await app.open('f')
  app.electron.process().stderr.on('data', (d) => console.log('ERR', String(d).slice(0, 600)))
  await app.electron.evaluate(() => {
    process.on('uncaughtException', (e) => console.error('UNCAUGHT', e.stack))
  })
  await app.run()
  await expect.poll(() => model.requests.length).toBe(1)
  console.log(
    'closing',
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((window) => window.close())),
  )
  await expect
    .poll(() => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length), { timeout: 5000 })
    .toBe(0)
})
