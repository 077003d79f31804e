import fs from 'node:fs'
import { expect, test } from '../testing/app.ts'

test('a schedule is added in a workflow’s settings, and a worker made in Studio runs a dropped file', async ({
  app,
}) => {
  const flow = {
    mode: 'dont-ask',
    inputs: [{ name: 'team' }],
    nodes: [{ id: 'save', type: 'save_file', path: 'out/{{ inputs.team }}.txt' }],
  }
  app.workflow('digest', flow)
  const page = await app.open('digest')
  const { dialog } = app
  const field = (label) => dialog.getByLabel(label, { exact: true })
  const schedule = app.inspector.getByRole('region', { name: 'Started by' })
  async function addSchedule() {
    await app.button('Add a worker…').click()
    await page.getByRole('menuitem', { name: 'A schedule' }).click()
  }

  await addSchedule()
  await field('When').fill('every other Monday')
  await app.button('Add').click()
  await expect(field('When')).toHaveAccessibleDescription(/"every other monday" is not understood/)
  await expect(field('team')).toHaveAccessibleDescription(/missing/)
  await field('When').fill('every weekday at 8:30')
  await field('Time zone').fill('Asia/Tokyo')
  await field('team').fill('sales')
  await field('Input').fill('The news')
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()
  await addSchedule()
  await expect(dialog).toContainText('What you typed earlier is still here.')
  await expect(field('How it is read')).toContainText('At 08:30, Monday through Friday')
  await expect(field('Next three times').getByRole('listitem')).toHaveText(
    Array(3).fill(/^(Mon|Tue|Wed|Thu|Fri).*08:30$/),
  )
  await app.button('Add').click()
  await expect(schedule.getByRole('switch', { name: 'At 08:30, Monday through Friday (Asia/Tokyo)' })).toBeChecked()
  expect(app.read('.agents/workers/digest-schedule/WORKER.md')).toBe(
    '---\nworkflow: digest\npermissions: [write(out/**.txt)]\nschedule: every weekday at 8:30\ntimezone: Asia/Tokyo\ninputs: {team: sales}\n---\nThe news\n',
  )

  await app.button('Run now').click()
  await expect.poll(() => app.read('out/sales.txt')).toBe('The news')

  await app.button('Change digest-schedule').click()
  await field('When').fill('hourly')
  await app.button('Cancel').click()
  await app.button('Change digest-schedule').click()
  await app.button('Discard it').click()
  await expect(field('When')).toHaveValue('every weekday at 8:30')
  await field('When').fill('0 6 1 1 *')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(schedule.getByRole('switch', { name: /^At 06:00/ })).toBeChecked()
  await schedule.getByRole('switch').click()
  await expect(schedule.getByRole('switch')).not.toBeChecked()
  await app.button('Remove digest-schedule').click()
  await expect(schedule.getByRole('switch')).toBeHidden()
  await page.getByRole('log').getByRole('button', { name: 'Undo' }).click()

  await app.button('Open Workers').click()
  await app.button('Add a worker').click()
  await field('Workflow').selectOption('digest')
  await field('Started by').selectOption('watch')
  await expect(dialog.getByText('.agents/workers/digest-watch/WORKER.md')).toBeVisible()
  await field('Files').fill('inbox/*.pdf')
  await field('team').fill('books')
  await app.button('Remove write(out/**.txt)').click()
  await app.button('Allow write(out/books.txt)').click()
  await field('Time limit').fill('5m')
  await field('May do without asking').fill('everything')
  await app.button('Add').click()
  await expect(field('May do without asking')).toHaveAccessibleDescription(/needs a rule/)
  await field('May do without asking').fill('write(a.txt)')
  await page.keyboard.press('Enter')
  await expect(app.button('Remove write(a.txt)')).toBeVisible()
  await field('May do without asking').fill('write(b.txt)')
  await page.keyboard.press('Control+Enter')
  const card = page.getByRole('region', { name: 'digest-watch' })
  await expect(card).toContainText('write(a.txt)write(b.txt)')
  await expect(card).toContainText('within 5 min')
  await expect(card.getByRole('switch')).toBeChecked()
  app.write('inbox/a.pdf', 'PDF')
  await expect(card.getByRole('img', { name: 'Done' })).toBeVisible()
  expect(app.read('out/books.txt')).toBe('inbox/a.pdf')

  app.workflow('digest', { ...flow, mode: 'bypass' })
  await expect(card).toContainText('/digest was changed outside the app')
  await expect(card.getByRole('switch')).not.toBeChecked()
  app.write(
    '.agents/workers/broken/WORKER.md',
    '---\nworkflow: digest\ninputs: {team: x}\nschedule: */5 * * * *\n---\n',
  )
  const broken = page.getByRole('region', { name: 'broken' })
  await expect(broken).toContainText('Line 4: Put quotes around')
  await app.button('Mend').click()
  await field('The file’s text').fill('---\nworkflow: digest\ninputs: {team: x}\nschedule: "*/5 * * * *"\n---\n')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(broken).toContainText('Every 5 minutes')
})

test('a worker offers the files that it missed, and the window follows its workspace to a new name', async ({
  app,
}) => {
  const flow = (value) => ({ nodes: [{ id: 'say', type: 'set', value }] })
  app.workflow('f', flow('As it was'))
  app.write('.agents/workers/inbox/WORKER.md', '---\nworkflow: f\nwatch: inbox/*\n---\n')
  await app.command('worker', 'on', 'inbox')
  const page = await app.open('f')
  app.workflow('f', flow('Edited'))
  await page.getByRole('log').getByRole('button', { name: 'Open Workers' }).click()
  app.write('inbox/a.pdf', 'PDF')
  await page.getByRole('region', { name: 'inbox' }).getByRole('button', { name: 'Switch on' }).click()
  await expect(app.dialog).toContainText('inbox/a.pdf')
  await app.button('Run it').click()
  await expect(page.getByRole('region', { name: 'inbox' }).getByRole('img', { name: 'Done' })).toBeVisible()

  fs.renameSync(app.folder, `${app.folder}-renamed`)
  await expect(page.getByText(/-renamed$/).first()).toBeVisible()
  await app.pick('f')
  expect(fs.existsSync(app.folder)).toBe(false)
})

test('a worker is added, switched, changed and removed from its card, and goes by the unsaved steps', async ({
  app,
}) => {
  app.workflow('f', { nodes: [{ id: 'read', type: 'read_file', title: 'Read it', path: '{{ input }}' }] })
  const page = await app.open('f')
  const field = (label) => app.dialog.getByLabel(label, { exact: true })
  const card = page.getByRole('group', { name: 'What starts it' }).getByRole('region', { name: 'f-schedule' })
  await app.card('read').click()
  await app.addStep('Save to a file', 'save')
  await app.field('File').fill('copy.txt')

  await page.getByRole('button', { name: /By hand/ }).click()
  await page.getByRole('option', { name: 'A schedule' }).click()
  await expect(app.button('Remove write(copy.txt)')).toBeVisible()
  await expect(app.dialog).toContainText('“Read it” works on the run’s input, and these runs would have none.')
  await field('Input').fill('notes.txt')
  await expect(app.dialog).not.toContainText('would have none')
  await field('When').fill('0 6 1 1 *')
  await app.button('Add').click()
  await expect(card.getByRole('switch')).toBeChecked()
  expect(app.readFlow('f')).toContain('copy.txt')

  await card.getByRole('switch').click()
  await expect(card.getByRole('switch')).not.toBeChecked()
  expect(await app.json('worker', 'list')).toMatchObject([{ name: 'f-schedule', enabled: false }])
  await card.getByRole('button').click()
  await field('When').fill('every Monday at 7:00')
  await app.dialog.getByRole('button', { name: 'Save' }).click()
  await expect(card).toContainText('At 07:00')
  await card.getByRole('button').click()
  await app.button('Remove').click()
  await expect(page.getByRole('button', { name: /By hand/ })).toBeVisible()
})

test('a worker that cannot give a workflow its file is stopped with the reason, and one that can is added', async ({
  app,
}) => {
  app.workflow('f', { inputs: [{ name: 'scan', type: 'file' }], nodes: [{ id: 'a', type: 'set', value: 1 }] })
  await app.open('f')
  async function add(kind, label, text) {
    await app.button('Steps').click()
    await app.button(kind).click()
    await app.dialog.getByLabel(label, { exact: true }).fill(text)
    await app.button('Add').click()
  }
  await add('A schedule', 'When', 'hourly')
  await expect(app.dialog).toContainText('The workflow needs a file as “scan”, which this cannot give.')
  await app.button('Cancel').click()
  await add('A file', 'Files', 'inbox/*')
  await expect(app.dialog).toBeHidden()
  expect(await app.json('worker', 'list')).toMatchObject([{ name: 'f-watch', enabled: true }])
})
