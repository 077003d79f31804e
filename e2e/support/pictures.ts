import fs from 'node:fs'
import path from 'node:path'
import { type App, ROOT } from './app.ts'

/** A picture of the window for the manual. It is stored only with `UPDATE_PICTURES=1`, so a plain run changes no file. */
export async function takePicture({ page }: App, name: string, scale = 1) {
  if (!process.env.UPDATE_PICTURES) return
  const file = path.join(ROOT, 'docs/pictures', `${name}.png`)
  await page.mouse.move(0, 0)
  // The canvas glides by script, which a screenshot does not cut short.
  await page.waitForTimeout(500)
  if (scale === 1) return void (await page.screenshot({ path: file, animations: 'disabled' }))
  // Playwright's own has no more pixels than the display.
  const size = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }))
  const screen = await page.context().newCDPSession(page)
  const { data } = await screen.send('Page.captureScreenshot', { clip: { x: 0, y: 0, ...size, scale } })
  fs.writeFileSync(file, data, 'base64')
}
