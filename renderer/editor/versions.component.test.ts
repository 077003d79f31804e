import { fireEvent } from '@testing-library/dom'
import { type App, expect, test } from '../testing/app.ts'
import { keychain } from '../testing/keyring.ts'

const FIRST = 'nodes: [{id: a, type: set, value: one}, {id: b, type: set, value: two}]\nedges: [{from: a, to: b}]\n'
const SECOND = 'nodes: [{id: a, type: set, value: other}]\n'

function paste(element: Element, text: string): void {
  fireEvent.paste(element, { clipboardData: { getData: () => text } })
}

const draftOf = (app: App): string | undefined => app.service.workflows.read(app.folder, 'f').draft?.text

test('a version is compared and restored, and the unsaved edits that it replaces are kept', async ({ app }) => {
  app.workflow('f', FIRST)
  app.service.workflows.read(app.folder, 'f')
  app.workflow('f', SECOND)
  const page = await app.open('f')
  await app.card('a').click()
  await app.field('Title').fill('Typed')
  app.chooseFromMenu('File', 'Versions')
  await app.dialog.getByRole('button', { name: /As first opened/ }).click()
  await expect(app.dialog.locator('.react-flow__node.is-removed')).toContainText('two')
  await expect(app.dialog.locator('.react-flow__edge.is-removed')).toBeVisible()
  await expect(app.dialog.locator('li.is-changed')).toContainText(/Value\s*one\s*other/)
  await app.button('Restore this version').click()
  await expect(app.card('b')).toBeVisible()
  await expect.poll(() => draftOf(app)).toBe(FIRST)
  expect(app.readFlow('f')).toBe(SECOND)
  const [latest] = app.service.versions.list(app.folder, 'f')
  expect([latest.origin, app.service.versions.text(latest.key)]).toEqual(['unsaved', expect.stringContaining('Typed')])
  await expect(app.dialog).toBeHidden()
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect(app.card('a')).toContainText('Typed')
})

test('a past run is drawn on the workflow as it was, and says so', async ({ app }) => {
  app.workflow('f', FIRST)
  await app.run('f')
  app.workflow('f', SECOND)
  const page = await app.open('f')
  await app.button('Past runs').click()
  await page.locator('.past-runs').getByRole('button').first().click()
  await expect(page.getByText('The workflow as it was for this run')).toBeVisible()
  await expect(app.card('b')).toHaveAttribute('data-status', 'done')
  await app.button('Edit today’s').click()
  await expect(app.card('b')).toBeHidden()
  await expect(page.getByText('The workflow has changed since this run')).toBeVisible()
})

test('a pasted curl command becomes a step, and its key goes only to the keychain', async ({ app }) => {
  app.workflow('f', SECOND)
  const page = await app.open('f')
  const canvas = page.getByRole('region', { name: 'Canvas' }).element()
  canvas.focus()
  paste(canvas, 'curl -k https://shop.example/$ORDER -H "Authorization: Bearer s3cret"')
  await expect(app.dialog).toContainText('-k is left out')
  await app.button('Add the step').click()
  await expect(app.card('api')).toBeVisible()
  await expect.poll(() => draftOf(app)).toMatch(/name: order.*\{secrets:shop_token\}/s)

  paste(app.field('Address').element(), 'curl https://mail.example -u ann:s3cret2 -d to=bo')
  await app.button('Fill the step in').click()
  await expect.poll(() => draftOf(app)).toContain('{secrets:mail_password}')
  expect(draftOf(app)).not.toContain('shop')
  expect([...keychain.values()].sort()).toEqual(['s3cret', 's3cret2'])
  expect(JSON.stringify([draftOf(app), app.service.workflows.typed(app.folder, 'f')])).not.toContain('s3cret')
})

test('a rule is renamed with what names it, and deleting it says what uses it', async ({ app }) => {
  app.workflow('f', 'nodes: [{id: a, type: agent, instructions: Go, rules: [brief]}]\n')
  app.write('.agents/rules/brief.md', 'It is brief.')
  const page = await app.launch()
  await app.button('Rules').click()
  await page.getByRole('button', { name: /brief/ }).click()
  await app.button('Rename brief').click()
  await expect(app.dialog).toContainText('the workflow /f')
  await app.dialog.getByLabel('Name').fill('Very short')
  await app.button('Rename').click()
  await app.button('Delete very-short').click()
  await expect(app.dialog).toContainText('It is used by the workflow /f.')
  expect(app.readFlow('f')).toContain('rules: [very-short]')
  expect(app.read('.agents/rules/very-short.md')).toBe('It is brief.')
})
