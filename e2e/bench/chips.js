import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { withApp } from './app.js'
import { timeKeys } from './frames.js'
import { MEGABYTE, median, newPlace } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const COLUMNS = Array.from({ length: 20 }, (_, index) => `column ${index}`)
const CHIPS = COLUMNS.map((name) => `{{ steps.read.data[0]["${name}"] }}`).join(' and ')

function largePlace() {
  const place = newPlace({
    nodes: [
      { id: 'read', type: 'read_file', path: 'large.json' },
      { id: 'say', type: 'set', value: `${CHIPS} ` },
    ],
    edges: [{ from: 'read', to: 'say' }],
  })
  const row = JSON.stringify(Object.fromEntries(COLUMNS.map((name) => [name, `A cell of ${name}`])))
  const rows = Array(Math.ceil((20 * MEGABYTE) / row.length)).fill(row)
  fs.writeFileSync(path.join(place.folder, 'large.json'), `[${rows.join(',')}]`)
  return place
}

/** Runs in the window: from a click on the button to the end of the frame that shows the fields. */
async function timeOpening(button) {
  const began = performance.now()
  button.click()
  do await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))
  while (!document.querySelector('[role=dialog] [role=treeitem]'))
  return performance.now() - began
}

export function chips() {
  return withApp(largePlace(), async ({ page }) => {
    const button = (name) => page.getByRole('button', { name, exact: true })
    await page.getByRole('listitem').getByRole('button').first().click()
    await button('Run').click()
    await page.getByRole('dialog').getByRole('button', { name: 'Run' }).click()
    await button('Copy the receipt').waitFor()
    await page.locator('.react-flow__node[data-id="say"]').dblclick()
    await page.getByRole('treeitem', { name: 'read › Data' }).locator('.twisty svg').waitFor()
    await page.locator('.value-now samp').waitFor()

    const openings = []
    while (openings.length < 9) {
      openings.push(await button('Insert data').first().evaluate(timeOpening))
      await page.keyboard.press('Escape')
      await sleep(500)
    }
    await page.evaluate(timeKeys)
    await page.keyboard.type('The quick brown fox jumps over the lazy dog', { delay: 120 })
    await page.locator('.chip-field', { hasText: 'lazy dog' }).waitFor()
    const keys = (await page.evaluate(() => window.keyDelays)).sort((a, b) => a - b)
    const [slowKey, slowest] = [keys[Math.floor(keys.length * 0.95)], Math.max(...openings)]
    return table([
      ['After a step that gave 20 MB', 'Measured', 'Target', ''],
      [
        'A key in a field with 20 chips, until it shows',
        `${figure(median(keys))} ms; 95% within ${figure(slowKey)} ms`,
        '50 ms',
        verdict(slowKey <= 50),
      ],
      [
        'Opening the picker',
        `${figure(median(openings))} ms; the slowest ${figure(slowest)} ms`,
        '100 ms',
        verdict(slowest <= 100),
      ],
    ])
  })
}
