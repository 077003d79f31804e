import { startModel } from '../../electron/testing/model.ts'
import { expect, test } from '../testing/app.ts'

async function openChat(app) {
  const page = await app.launch()
  await app.button('Chat').click()
  const box = page.getByRole('textbox', { name: 'Message' })
  await expect(box).toBeEnabled()
  return { page, box, talk: page.getByRole('region', { name: 'Conversation', exact: true }) }
}

test('the chosen agent streams, stops, and asks in place', async ({ app, model }) => {
  app.settings({ mode: 'ask' })
  app.write('.agents/agents/clerk.md', 'You are a clerk.')
  const { page, box, talk } = await openChat(app)

  await page.getByLabel('Agent', { exact: true }).selectOption('clerk')
  await expect.poll(() => app.readSettings()).toContain('clerk')
  await box.fill('How are sales?')
  await box.press('Enter')
  await expect(talk.getByRole('heading', { name: 'clerk' })).toBeVisible()
  await expect(talk.getByText('Tea sales are up')).toBeVisible()
  await app.button('Stop').click()
  await expect(app.button('Try again')).toBeVisible()
  await expect(talk.getByText('Tea sales are up')).toBeVisible()
  await expect.poll(() => model.hangUps).toBe(1)

  const writer = await startModel(({ results }) =>
    results.length < 2
      ? { calls: [['write_file', { path: `note-${results.length}.txt`, content: 'Tins are low' }]] }
      : '| File | State |\n|---|---|\n| note-1.txt | saved |',
  )
  try {
    app.writeSettings(app.readSettings().replace(model.url, writer.url))
    await box.fill('Write it down')
    await expect(app.button('Send')).toBeEnabled()
    await box.press('Enter')
    await expect(talk.getByRole('heading', { name: 'Write note-0.txt?' })).toBeVisible()
    expect(app.read('note-0.txt')).toBeUndefined()
    await talk.getByRole('button', { name: 'Approve' }).click()
    await expect(talk.getByRole('heading', { name: 'Write note-1.txt?' })).toBeVisible()
    expect(app.read('note-0.txt')).toBe('Tins are low')

    // Answered somewhere else, the turn goes on here all the same.
    const [task] = await app.json('tasks')
    await app.command('answer', task.id, 'approve')
    await expect(talk.getByRole('cell', { name: 'saved' })).toBeVisible()
    await app.button('Show the run').last().click()
    await app.button('Show in the chat').click()
    await expect(talk.getByRole('cell', { name: 'saved' })).toBeVisible()
    expect(writer.requests[0].body.messages[2].content).toMatch(/^Tea sales are up\s+\(This ended as stopped/)
  } finally {
    writer.close()
  }
})

test('a mistyped /name is caught, a failed one is tried again, and a conversation is renamed and deleted', async ({
  app,
}) => {
  app.workflow('hello', { nodes: [{ id: 'say', type: 'set', value: 'Good morning' }] })
  app.workflow('read', { nodes: [{ id: 'open', type: 'read_file', path: 'gone.txt' }] })
  const { page, box, talk } = await openChat(app)
  await box.fill('/hello there')
  await box.press('Enter')
  await expect(talk.getByText('Good morning')).toBeVisible()

  await box.fill('/raed')
  await box.press('Enter')
  await expect(page.getByRole('alert')).toContainText('Did you mean "read"?')
  await box.fill('/read')
  await box.press('Enter')
  await expect(talk.getByRole('alert')).toContainText(/Step "open" failed: .*gone\.txt/)
  app.write('gone.txt', 'Found again')
  await app.button('Try again').click()
  await expect(talk.getByText('Found again')).toBeVisible()

  await app.button('More for this conversation').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByLabel('Name', { exact: true }).fill('Order 7')
  await app.button('Rename').click()
  const list = page.getByRole('region', { name: 'Conversations' })
  await app.button('New conversation').click()
  await expect(talk).toBeHidden()
  await list.getByRole('button', { name: 'Order 7' }).click()
  await expect(talk.getByText('Good morning')).toBeVisible()
  await app.button('More for this conversation').click()
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await app.button('Delete').click()
  await expect(list.getByRole('button')).toHaveCount(0)
})
