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
  const schedule = app.inspector.getByRole('region', { name: 'Schedule' })

  await app.button('Add a schedule').click()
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
  await app.button('Add a schedule').click()
  await expect(dialog).toContainText('What you typed earlier is still here.')
  await expect(field('How it is read')).toContainText('At 08:30, Monday through Friday')
  await expect(field('Next three times').getByRole('listitem')).toHaveText(
    Array(3).fill(/^(Mon|Tue|Wed|Thu|Fri).*08:30$/),
  )
  await app.button('Add').click()
  await expect(schedule.getByRole('switch', { name: 'At 08:30, Monday through Friday (Asia/Tokyo)' })).toBeChecked()
  expect(app.read('.agents/workers/digest-schedule/WORKER.md')).toBe(
    '---\nworkflow: digest\nschedule: every weekday at 8:30\ntimezone: Asia/Tokyo\ninputs: {team: sales}\n---\nThe news\n',
  )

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
  await dialog.getByRole('radio', { name: 'A file' }).click()
  await expect(dialog.getByText('.agents/workers/digest-watch/WORKER.md')).toBeVisible()
  await field('Files').fill('inbox/*.pdf')
  await field('team').fill('books')
  await app.button('Allow write(out/**.txt)').click()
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
