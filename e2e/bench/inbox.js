import fs from 'node:fs'
import path from 'node:path'
import { expect } from '@playwright/test'
import { withApp } from './app.js'
import { newPlace } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const TASKS = 30
const WORKFLOW = { nodes: [{ id: 'person', type: 'human_task', instructions: 'Refund this order?' }] }

/** Runs in the window. */
async function prepare({ workspace, count }) {
  for (let index = 0; index < count; index++)
    await window.stepwell.call('runs.start', { workspace, name: 'flow', input: `Order ${index + 1}`, inputs: {} })
  while ((await window.stepwell.call('tasks.count', {})).value < count);
  window.presses = 0
  addEventListener('keyup', () => window.presses++, { capture: true })
}

export async function inbox() {
  const place = newPlace(WORKFLOW)
  fs.writeFileSync(path.join(place.home, 'settings.yaml'), 'appearance: {workflow_tasks: "off"}\n')
  const { presses, ms } = await withApp(place, async ({ page }) => {
    await page.evaluate(prepare, { workspace: place.folder, count: TASKS })
    await page.keyboard.press('ControlOrMeta+2')
    await page.getByRole('button', { name: `Answer all ${TASKS} like this` }).waitFor()
    await page.keyboard.press('a')
    await expect(page.getByRole('button', { name: `Approve all ${TASKS}` })).toBeEnabled()
    const began = performance.now()
    await page.keyboard.press('1')
    await page.waitForFunction(() => document.querySelector('main')?.textContent.includes('Nothing needs you'))
    return { ms: performance.now() - began, presses: await page.evaluate(() => window.presses) }
  })
  return table([
    [`${TASKS} like tasks`, 'Measured', 'Target', ''],
    ['Key presses', `${presses}`, 'under 10', verdict(presses < 10)],
    ['From the last key until none waits', `${figure(ms)} ms`, '', ''],
  ])
}
