import { vi } from 'vitest'
import { providers } from '../../electron/agents/providers/registry.ts'
import { startServer } from '../../electron/connectors/http/testing/servers.ts'
import { closeMcpServers } from '../../electron/connectors/mcp/pool.ts'
import { unrulyServer } from '../../electron/connectors/mcp/testing/servers.ts'
import { FutureProvider, RIGHT_KEY } from '../../electron/testing/provider.ts'
import { HOSTED_PROVIDERS } from '../../shared/providers.ts'
import { expect, test } from '../testing/app.ts'

// What a newcomer does in Settings, mistakes included.

const json = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`)

async function openSettings(app) {
  await app.launch()
  await app.button('Settings').click()
  return app.page
}

async function paste(app, key) {
  await app.page.getByLabel('Key for Groq', { exact: true }).fill(key)
  await app.button('Save the key for Groq').click()
}

test('each provider asks for its key, and one that got none makes way for the next', async ({ app }) => {
  const page = await openSettings(app)
  for (const { label, keysAt } of HOSTED_PROVIDERS) {
    await app.button(`Add ${label}`).click()
    await expect(page.getByLabel(`Key for ${label}`, { exact: true })).toBeVisible()
    await expect(page.getByRole('link', { name: 'Get a key' })).toHaveAttribute('href', keysAt)
  }
  await expect(app.button('Add Anthropic')).toBeVisible()
})

test('a shortened key is not sent, and one in a line for a shell is taken out of it', async ({ app }) => {
  using provider = await FutureProvider.start()
  providers.groq.address = provider.url
  const page = await openSettings(app)
  await app.button('Add Groq').click()
  for (const [key, told] of [
    ['gsk_…abcd', /a part left out/],
    ['“the-right-key”', /a character that no key has/],
    ['sk-...abcd', /a part left out/],
  ]) {
    await paste(app, key)
    await expect(page.getByLabel('Key for Groq', { exact: true })).toHaveAccessibleDescription(told)
    await expect(page.getByRole('link', { name: 'Get a key' })).toBeVisible()
  }
  expect(provider.requests).toEqual([])
  await paste(app, `export GROQ_API_KEY="${RIGHT_KEY}"`)
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('groq/heron-8')
})

test('a key with no credit is kept and told so, though the first model is closed to it', async ({ app }) => {
  const server = await startServer(({ method, body }, response) => {
    if (method === 'GET') json(response, 200, { data: [{ id: 'heron-9' }, { id: 'heron-8' }] })
    else if (JSON.parse(body).model === 'heron-9') json(response, 404, { error: { message: 'No such model.' } })
    else json(response, 402, { error: { message: 'Insufficient balance.' } })
  })
  providers.groq.address = server.url
  const page = await openSettings(app)
  await app.button('Add Groq').click()
  await paste(app, RIGHT_KEY)
  await expect(page.getByRole('alert')).toContainText('used up its credit')
  await expect(app.button('Remove the key for Groq')).toBeVisible()
})

test('a misspelt provider is told, and a model is found among hundreds while a provider is down', async ({ app }) => {
  const data = Array.from({ length: 300 }, (_, number) => ({ id: `maker/wren-${number}` }))
  const many = await startServer((_, response) => json(response, 200, { data }))
  const down = await startServer((_, response) => json(response, 503, {}))
  app.settings({ providers: { gateway: { base_url: many.url }, local: { base_url: down.url } } })
  const page = await openSettings(app)
  const field = page.getByLabel('Model', { exact: true })
  await field.fill('gatewy/wren')
  await field.press('Enter')
  await expect(field).toHaveAccessibleDescription(/no provider "gatewy".*"gateway"/)

  await app.button('Choose the model').click()
  await expect(app.dialog).toContainText(/other 200.*local: .*status 503/s)
  await page.getByRole('combobox', { name: 'Find a model' }).fill('wren 287')
  await page.keyboard.press('Enter')
  await expect(field).toHaveValue('gateway/maker/wren-287')
})

test('an embedding model is downloaded by a pasted command, and offered for searches only', async ({ app }) => {
  const recommendations = [{ model: 'wren', description: 'Small.', vram_bytes: 4e8 }]
  const ollama = await startServer(({ url }, response) => {
    if (url === '/api/chat') json(response, 400, { error: 'It does not support chat' })
    else if (url.includes('embed')) json(response, 200, { embeddings: [[1, 0]], data: [{ embedding: [1, 0] }] })
    else json(response, 200, { status: 'success', recommendations })
  })
  app.settings({ providers: { ollama: { type: 'ollama', base_url: ollama.url } } })
  const page = await openSettings(app)
  await app.button('Download a model').click()
  await expect(app.dialog).toContainText('Small. Needs about 1 GB of memory.')
  await app.dialog.getByLabel('Name').fill('ollama pull wren-embed')
  await app.button('Download').click()
  await app.button('Use ollama/wren-embed').click()
  await expect(page.getByLabel('Embedding model', { exact: true })).toHaveValue('ollama/wren-embed')
  await expect(page.getByLabel('Model', { exact: true })).toHaveValue('')
})

test('a variable of .mcp.json that is not set is set from its error', async ({ app }) => {
  vi.stubEnv('CRM_PROJECT', undefined)
  // biome-ignore lint/suspicious/noTemplateCurlyInString: .mcp.json names variables so
  app.write('.mcp.json', JSON.stringify({ mcpServers: { kit: unrulyServer({ PROJECT: '${CRM_PROJECT}' }) } }))
  const page = await app.launch()
  await app.button('MCP servers').click()
  await app.button('Start and test').click()
  await app.button('Set the secret').click()
  await app.dialog.getByLabel('Value').fill('northwind')
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await app.button('Start and test').click()
  await expect(page.getByText(/It answers, with/)).toBeVisible()
  await closeMcpServers()
})
