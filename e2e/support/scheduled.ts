import type { RunMark } from '../../shared/run/marks.ts'
import { type App, expect } from './app.ts'

// Building a workflow that a schedule starts.

/** For a run that waits rate limits out. */
export const PATIENCE = { timeout: 60_000 }

/** A blank workflow, in the usual mode. */
export async function startNamed(app: App, name: string) {
  const { page } = app
  await app.button('Studio').click()
  await app.button('New workflow').first().click()
  await app.button('Create').click()
  await app.button('More for this workflow').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByRole('dialog').getByLabel('Name').fill(name)
  await app.button('Rename').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name)
}

/** Its time is twelve hours off, so that its only runs are those that the test asks for. */
export async function addQuietSchedule(app: App) {
  const { page } = app
  await app.button('Fit the workflow in view').click()
  await page.getByRole('button', { name: /By hand/ }).click()
  await page.getByRole('option', { name: 'A schedule' }).click()
  const when = `every day at ${(new Date().getHours() + 12) % 24}:00`
  await page.getByRole('dialog').getByLabel('When', { exact: true }).fill(when)
  await app.button('Add').click()
  await expect(app.button('Run now')).toBeVisible()
}

export async function latestRun({ page, workspace }: App) {
  const { value: workers } = await page.evaluate(
    (workspace) => window.stepwell.call('triggers.list', { workspace }),
    workspace,
  )
  return workers[0].runs[0]
}

/** Presses Run now, and waits until that run has this mark. */
export async function runNow(app: App, mark: RunMark) {
  const before = await latestRun(app)
  await app.button('Run now').click()
  await expect.poll(async () => (await latestRun(app))?.run, PATIENCE).not.toBe(before?.run)
  await expect.poll(() => latestRun(app), PATIENCE).toMatchObject({ mark })
}
