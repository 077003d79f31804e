import { onTestFinished, vi } from 'vitest'
import { deepseek } from '../../electron/agents/providers/deepseek.ts'
import { startServer } from '../../electron/connectors/http/testing/servers.ts'
import { FutureProvider, RIGHT_KEY } from '../../electron/testing/provider.ts'
import { expect, test } from '../testing/app.ts'

const draft = { nodes: [{ id: 'draft', type: 'agent', instructions: 'Write.', tools: [] }] }

async function paste(app, key, label = 'Groq') {
  await app.page.getByLabel(`Key for ${label}`, { exact: true }).fill(key)
  await app.button(`Save the key for ${label}`).click()
}

test('a wrong key is told at its field, and the right one replaces no model unasked', async ({ app }) => {
  using provider = await FutureProvider.start()
  app.settings({ ...provider.settings, model: 'groq/mine' })
  const page = await app.launch()
  await app.button('Settings').click()
  await paste(app, 'a-wrong-key')
  await expect(page.getByLabel('Key for Groq', { exact: true })).toHaveAccessibleDescription(/refused the key.*\[key\]/)
  expect(provider.called).toEqual([])

  await paste(app, RIGHT_KEY)
  await expect(app.button('Use groq/heron-8')).toBeVisible()
  expect(app.readSettings()).toContain('groq/mine')
  await app.button('Use groq/heron-8').click()
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('groq/heron-8')
})

test('a pasted key is kept from workflows, whichever model is in use', async ({ app }) => {
  using provider = await FutureProvider.start()
  const { address } = deepseek
  deepseek.address = provider.url
  onTestFinished(() => void Object.assign(deepseek, { address }))
  app.settings({ model: 'anthropic/mine' })
  const headers = { authorization: '{secrets:deepseek_api_key}' }
  app.workflow('f', { nodes: [{ id: 'a', type: 'api_call', url: deepseek.address, headers }] })
  await app.launch()
  await app.button('Settings').click()
  await app.button('Add DeepSeek').click()
  await paste(app, RIGHT_KEY, 'DeepSeek')
  await expect(app.button('Use deepseek/heron-8')).toBeVisible()
  expect(JSON.stringify(await app.command('check', 'f'))).toContain('a provider’s key')
  await app.button('Remove the key for DeepSeek').click()
  await expect.poll(() => app.readSettings()).not.toContain('deepseek')
})

test('a model that has gone is replaced from its error, and an unknown cost leads to its price', async ({ app }) => {
  using provider = await FutureProvider.start()
  vi.stubEnv('STEPWELL_SECRET_GROQ_API_KEY', RIGHT_KEY)
  app.settings({ ...provider.settings, model: 'groq/heron-1' })
  app.workflow('f', draft)
  const page = await app.open('f')
  await app.pressRun()
  await app.runPanel.getByRole('button', { name: 'Choose another' }).click()
  await page.getByRole('option', { name: 'groq/heron-8' }).click()
  await expect.poll(() => app.readSettings()).toContain('groq/heron-8')
  await app.pressRun()
  await expect(app.runStatus).toHaveText('Done')

  await app.button('cost unknown').click()
  await app.button('Set the price of groq/heron-8').click()
  await app.dialog.getByLabel('Input', { exact: true }).fill('0')
  await app.dialog.getByLabel('Output').fill('1,5')
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await expect(app.dialog.getByLabel('Output')).toHaveAccessibleDescription(/needs dollars/)
  await app.dialog.getByLabel('Output').fill('$2000')
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('region', { name: 'Prices' })).toContainText('$0.00 in, $2,000.00 out')
  expect((await app.json('run', 'f')).usage.cost_usd).toBe(0.01)
})

test('a wrong address is told at its field, and the window sends no hosted key elsewhere', async ({ app }) => {
  app.settings({ providers: { local: { base_url: 'http://127.0.0.1:9/v1' } } })
  const page = await app.launch()
  await app.button('Settings').click()
  await app.button('Add Azure OpenAI').click()
  for (const [name, wrong, told, right] of [
    ['local', 'localhost:8080', /begins with http/, 'http://127.0.0.1:9/v2'],
    ['Azure OpenAI', 'https://example.com', /such as https:\/\/my-resource/, 'https://shop.openai.azure.com'],
  ]) {
    const field = page.getByLabel(`Address of ${name}`)
    await field.fill(wrong)
    await field.press('Enter')
    await expect(field).toHaveAccessibleDescription(told)
    await expect(field).toHaveValue(wrong)
    await field.fill(right)
    await field.press('Enter')
    await expect.poll(() => app.readSettings()).toContain(right)
  }
  const set = (path, value) => app.window.stepwell.call('settings.set', { path: ['providers', ...path], value })
  await set(['Anthropic', 'prices', 'm'], { input: 1, output: 1 })
  for (const provider of ['azure', 'Anthropic'])
    expect((await set([provider, 'base_url'], 'http://127.0.0.1:9')).error).toContain('only in settings.yaml')
})

test('with no Ollama, Settings says how to get it, and with one it downloads a model', async ({ app }) => {
  const line = (said) => `${JSON.stringify(said)}\n`
  const rest = Promise.withResolvers()
  const recommendations = [
    { model: 'wren:cloud', description: 'Elsewhere' },
    { model: 'wren:900b', description: 'Vast', vram_bytes: 9e14 },
    { model: 'wren', description: 'Small', vram_bytes: 1e9 },
  ]
  let pulls = 0
  const ollama = await startServer(async ({ url }, response) => {
    if (url === '/api/chat') response.end(line({ message: { content: 'OK' }, done: true }))
    else if (url !== '/api/pull') response.end(line({ models: [], recommendations }))
    else if (++pulls === 1)
      response.end(line({ status: 'pulling manifest' }) + line({ error: 'no space left on device' }))
    else {
      response.write(line({ digest: 'a', total: 2 ** 30, completed: 2 ** 30 }) + line({ digest: 'b', total: 2 ** 30 }))
      await rest.promise
      response.end(line({ status: 'success' }))
    }
  })
  vi.stubEnv('STEPWELL_LOCAL_PORTS', '')
  const page = await app.launch()
  await app.button('Settings').click()
  await app.button('Find servers on this machine').click()
  await expect(page.getByRole('link', { name: 'Get Ollama' })).toHaveAttribute('href', 'https://ollama.com/download')

  vi.stubEnv('STEPWELL_LOCAL_PORTS', `${ollama.port}`)
  await app.button('Find servers on this machine').click()
  await app.button('Download a model').click()
  await expect(app.dialog.getByLabel('Name')).toHaveValue('wren')
  await expect(app.dialog).toContainText('more than this machine has')
  expect(app.dialog.element().textContent).not.toContain('cloud')
  await app.button('Download').click()
  await expect(page.getByRole('alert')).toContainText('wren was not downloaded: no space left on device')
  await app.button('Try again').click()
  await expect(page.getByText('1 GB of 2 GB')).toBeVisible()

  await app.reload()
  await app.button('Settings').click()
  await expect(page.getByRole('progressbar')).toHaveAttribute('value', `${2 ** 30}`)
  rest.resolve()
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('ollama/wren')
})
