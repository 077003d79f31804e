import { expect, test } from '../testing/app.ts'

const FLOW = `mode: accept-edits
nodes:
  - {id: draft, type: agent, instructions: Draft the news., tools: [], position: {x: 0, y: 0}}
  - {id: log, type: save_file, path: log.txt, append: true, position: {x: 280, y: 0}}
  - {id: save, type: save_file, path: "{{ steps.draft.data.nope }}", position: {x: 560, y: 0}}
edges:
  - {from: draft, to: log}
  - {from: log, to: save}
`
const REPLY = 'Tea sales are up, and tins are low.'

async function setUp(app, model, flow) {
  model.finishReplies()
  app.workflow('news', flow)
  const page = await app.open('news')
  const choose = (name) => page.getByRole('menuitem', { name }).click()
  async function onCard(id, name) {
    await app.card(id).click({ button: 'right' })
    await choose(name)
  }
  async function settingsOf(id) {
    await app.card(id).click()
    await app.inspector.getByRole('radio', { name: 'Settings' }).click()
  }
  return { page, choose, onCard, settingsOf, dialog: app.dialog }
}

test('a failed run is mended and goes on unpaid, is compared, and becomes a test that notices an edit', async ({
  app,
  model,
}) => {
  const { page, choose, settingsOf, dialog } = await setUp(app, model, FLOW)
  await app.pressRun('Tea')
  await expect(app.runStatus).toHaveText('Failed')
  await settingsOf('save')
  await app.field('File').fill('news.txt')
  await app.button('Go on from the failure').click()
  await expect(dialog.getByRole('definition')).toHaveText(['draft, log', 'save'])
  await dialog.getByRole('button', { name: 'Go on' }).click()
  await expect(app.runStatus).toHaveText('Done')
  await expect(app.card('draft')).toContainText('Reused')
  expect([model.requests.length, app.read('log.txt'), app.read('news.txt')]).toEqual([1, REPLY, REPLY])

  await app.card('draft').click()
  await app.button('Go on from here').click()
  await expect(dialog.getByRole('listitem')).toHaveText(['log: write(log.txt)', 'save: write(news.txt)'])
  await app.button('Cancel').click()

  await app.button('More for this run').click()
  await choose('Compare with another run')
  await expect(dialog.getByRole('button', { name: 'First difference' })).toContainText('save')
  await expect(dialog.getByRole('region', { name: 'Output' })).toContainText(`+ ${REPLY}`)
  await expect(dialog).toContainText('Cost $0.002 → $0 (−$0.002)')
  await page.keyboard.press('Escape')

  await app.button('More for this run').click()
  await choose('Save as a test')
  await app.button('Save the test').click()
  await app.button('Show').click()
  await expect(dialog.getByRole('status')).toHaveText('1 of 1 test passed')
  expect(app.read('.agents/workflows/tests/news/tea.yaml')).toContain(`reply: ${REPLY}`)
  await page.keyboard.press('Escape')
  await settingsOf('draft')
  await app.field('Instructions').fill('Draft a poem.')
  await app.button('Tests').click()
  await app.button('Run the tests').click()
  await expect(dialog.getByRole('status')).toHaveText('0 of 1 test passed')
  await expect(dialog.locator('.removed, .added')).toHaveText(['− Draft the news.', '+ Draft a poem.'])
  expect([model.requests.length, app.read('log.txt')]).toEqual([1, REPLY])
  await page.keyboard.press('Escape')

  const headers = [{ name: 'Accept', value: 'text/{{ input }}' }]
  app.workflow('fetch', { nodes: [{ id: 'get', type: 'api_call', url: model.url, headers }] })
  await app.command('run', 'fetch', 'csv')
  await page.keyboard.press('Control+3')
  await app.button('csv').click()
  await app.runPanel.getByRole('button', { name: 'Show the step' }).click()
  await expect(page.getByRole('region', { name: 'Headers as filled in' }).locator('dt, dd')).toHaveText([
    'Accept',
    'text/csv',
  ])
  await app.button('All runs').click()
  await app.button('Filters').click()
  const rows = page.locator('.run-table tbody tr')
  await page.getByLabel('Origin').selectOption('Canvas')
  await expect(rows).toHaveCount(2)
  await page.getByLabel('Search the runs').fill('NOPE tea')
  await expect(rows).toHaveText([/Tea.*Mended.*nope/])
  await page.getByLabel('Status', { exact: true }).selectOption('Done')
  await app.button('Show all runs').click()
  await expect(rows).toHaveCount(3)
})

test('a step runs alone on a pin, which follows a rename and its undo, and the timeline shows a wait', async ({
  app,
  model,
}) => {
  const flow = FLOW.replace('save_file, path: log.txt, append: true', 'timer, wait: 200ms').replace(
    '{{ steps.draft.data.nope }}',
    'news.txt',
  )
  const { page, onCard, settingsOf, dialog } = await setUp(app, model, flow)
  await onCard('draft', 'Run this step')
  await dialog.getByRole('button', { name: 'Run' }).click()
  await expect(app.runStatus).toHaveText('Done')
  await expect(app.card('log')).toHaveAttribute('data-status', 'pending')
  await onCard('draft', 'Pin this output')
  const badge = (id) => app.card(id).getByRole('img', { name: 'Pinned' })
  await expect(badge('draft')).toBeVisible()

  await settingsOf('draft')
  await app.inspector.getByText('Id and links').click()
  await app.field('Id').fill('write')
  await app.field('Id').press('Enter')
  await expect(badge('write')).toBeVisible()
  await app.button('Undo').click()
  await expect(badge('draft')).toBeVisible()
  await app.button('Redo').click()
  await app.pressRun()
  await expect(app.card('save')).toHaveAttribute('data-status', 'done')
  await expect(app.runPanel.getByRole('button', { name: 'write Pinned' })).toBeVisible()
  expect([model.requests.length, app.read('news.txt')]).toEqual([1, REPLY])

  await app.runPanel.getByRole('radio', { name: 'Timeline' }).click()
  await expect(app.runPanel.getByRole('img', { name: /waited .* for its timer/ })).toBeVisible()
  await onCard('save', 'Run this step')
  await expect(dialog).toContainText('write(news.txt)')
  await app.button('Cancel').click()

  await onCard('write', 'Delete')
  await expect(page.getByText('There is no step "write" any more')).toBeVisible()
  await app.button('Undo').click()
  await onCard('write', 'Unpin')
  await expect(badge('write')).toBeHidden()
})
