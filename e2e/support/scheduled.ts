import type { RunMark } from '../../shared/run/marks.ts'
import { type App, expect } from './app.ts'
import { startBy } from './new-workflow.ts'

// A workflow that a schedule starts.

/** For a run that waits rate limits out. */
export const PATIENCE = { timeout: 60_000 }

/** Its time is twelve hours off, so that its only runs are those that the test asks for. */
export async function addQuietSchedule(app: App) {
  await startBy(app, 'A schedule')
  const when = `every day at ${(new Date().getHours() + 12) % 24}:00`
  await app.page.getByRole('dialog').getByLabel('When', { exact: true }).fill(when)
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
