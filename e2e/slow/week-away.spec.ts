import { expect, test } from '../support/app.ts'
import { openAfterAWeek } from '../support/week.ts'

test('after a week away, the home leads to each failure, a group is gone on from, and a run is undone', async ({
  app,
}) => {
  const page = await openAfterAWeek(app)
  const glance = page.getByRole('region', { name: 'At a glance' }).getByRole('button')
  await expect(glance).toHaveText([/13$/, /2$/, /6$/, /\$0 of \$20\.00/])
  const group = (name) => page.getByRole('region', { name })
  await expect(group('1 run failed at Find the total')).toContainText(/inbox\/smudged\.txt.*twelve/)
  await expect(group('1 run had failed items')).toContainText('assam')

  // The one failure that the home has no room for is two clicks from its receipt.
  await group('4 runs failed at Read the rates').getByRole('button', { name: 'Show all 4' }).click()
  const rows = page.getByRole('table', { name: 'Runs' }).locator('tbody tr')
  await expect(rows).toHaveText(Array(4).fill(/inbox\/(acme|birch|cole|dunn)\.txt.*rates\.txt/))
  await rows.last().click()
  await expect(app.runStatus).toHaveText('Failed')
  await app.button('All runs').click()
  await expect(rows.last().getByRole('button')).toBeFocused()

  app.write('rates.txt', '1.1')
  await app.button('Studio').click()
  await app.button('Go on from all').click()
  await page.getByRole('dialog', { name: 'Go on from 4 runs' }).getByRole('button', { name: 'Go on' }).click()
  await expect(page.getByRole('button', { name: /Last runs of invoices/ })).toHaveAccessibleName(
    /(?=.*4 mended)(?=.*4 done)/,
  )
  await expect(glance.nth(2)).toHaveText(/2$/)
  expect(
    app
      .read('ledger.txt')
      .match(/\w+(?=\.txt)/g)
      .sort(),
  ).toEqual(['acme', 'birch', 'cole', 'dunn'])

  expect(app.read('report.md')).toBe('Sales are up.')
  await app.button('Last runs of report: 1 done').click()
  await app.button('Week 52').click()
  await app.button('Undo this run').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Undo', exact: true }).click()
  await expect.poll(() => app.read('report.md')).toBe('My own notes.')
  await app.button('All runs').click()
  await expect(rows).toHaveText([/Week 52.*Undone/])
})
