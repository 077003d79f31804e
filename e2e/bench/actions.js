import fs from 'node:fs'
import path from 'node:path'
import { cacheFolder, must } from '../../scripts/setup/project.js'
import { withApp } from './app.js'
import { COMMAND, newPlace, succeed, typical } from './measuring.js'
import { figure, table, verdict } from './tables.js'

const VERSION = '24.0.0'
const INSIDE = 'package/generated/api.github.com.json'
const [FIRST_MS, AT_ONCE_MS, MOST_TIMES] = [2000, 200, 1.1]
const PLAIN = { nodes: [{ id: 'one', type: 'set', value: 1 }] }

/** The package unpacks to 416 MB, so only the one file is taken out of it. */
function githubDescription() {
  const folder = path.join(cacheFolder, `octokit-openapi-${VERSION}`)
  if (!fs.existsSync(path.join(folder, INSIDE))) {
    fs.mkdirSync(folder, { recursive: true })
    const archive = `octokit-openapi-${VERSION}.tgz`
    must('npm', ['pack', '--silent', `@octokit/openapi@${VERSION}`], { cwd: folder })
    must('tar', ['xzf', archive, INSIDE], { cwd: folder })
    fs.rmSync(path.join(folder, archive))
  }
  return path.join(folder, INSIDE)
}

function placeWithGithub() {
  const place = newPlace(PLAIN)
  fs.copyFileSync(githubDescription(), path.join(place.folder, 'github.json'))
  fs.mkdirSync(path.join(place.folder, '.agents/connections'))
  const connection = { openapi: 'github.json', base_url: 'https://api.github.com' }
  fs.writeFileSync(path.join(place.folder, '.agents/connections/github.yaml'), JSON.stringify(connection))
  return place
}

/**
 * From the key that opens quick add to the operation standing first in it.
 * @param {import('@playwright/test').Page} page
 */
async function search(page) {
  const began = performance.now()
  await page.keyboard.press('a')
  await page.getByRole('combobox', { name: 'Add a step' }).fill('create an issue')
  await page.waitForFunction(() => document.querySelector('[role=option]')?.textContent?.includes('/issues'))
  const ms = performance.now() - began
  await page.keyboard.press('Escape')
  await page.locator('.react-flow__pane').click({ position: { x: 300, y: 80 } })
  return ms
}

/** @param {import('@playwright/test').Page} page */
async function openFlow(page) {
  const row = page.getByRole('listitem').filter({ has: page.getByRole('button', { name: 'More for flow' }) })
  await row.getByRole('button').first().click()
  await page.locator('.react-flow__node[data-id=one]').waitFor()
  await page.locator('.react-flow__pane').click({ position: { x: 300, y: 80 } })
}

/** @param {import('./measuring.js').Place} place */
async function starting(place) {
  const start = await withApp(place, async ({ page, startMs }) => {
    const began = performance.now()
    await page.waitForFunction(() => document.querySelector('[aria-label="More for flow"]'))
    return startMs + performance.now() - began
  })
  return { start, check: (await succeed([...COMMAND, 'check', 'flow'], place)).ms }
}

export async function actions() {
  const searches = await typical(3, () =>
    withApp(placeWithGithub(), async ({ page }) => {
      await openFlow(page)
      return { first: await search(page), again: await search(page) }
    }),
  )

  const [plain, connected] = [newPlace(PLAIN), placeWithGithub()]
  const args = { owner: 'a', repo: 'b', body: { title: 'c' } }
  const step = { id: 'a', type: 'action', connection: 'github', operation: 'issues/create', arguments: args }
  fs.writeFileSync(path.join(connected.folder, '.agents/workflows/issue.flow.yaml'), JSON.stringify({ nodes: [step] }))
  await succeed([...COMMAND, 'check', 'issue'], connected)
  const found = await typical(5, async () => {
    const [bare, ours] = [await starting(plain), await starting(connected)]
    return { ...ours, bareStart: bare.start, bareCheck: bare.check }
  })

  const timed = (what, ms, most) => [what, `${figure(ms)} ms`, `${figure(most)} ms`, verdict(ms <= most)]
  const compared = (what, ms, bare) => [
    what,
    `${figure(ms)} ms, and ${figure(bare)} without it`,
    `${MOST_TIMES} times`,
    verdict(ms <= MOST_TIMES * bare),
  ]
  return table([
    ['', 'Measured', 'Target', ''],
    timed('Find an operation, the first time', searches.first, FIRST_MS),
    timed('Find one again', searches.again, AT_ONCE_MS),
    compared('Start the app', found.start, found.bareStart),
    compared('Check another workflow', found.check, found.bareCheck),
  ])
}
