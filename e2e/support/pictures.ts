import path from 'node:path'
import { type App, ROOT } from './app.ts'

/** A picture of the window for the manual. It is stored only with `UPDATE_PICTURES=1`, so a plain run changes no file. */
export async function takePicture({ page }: App, name: string) {
  if (!process.env.UPDATE_PICTURES) return
  await page.mouse.move(0, 0)
  await page.screenshot({ path: path.join(ROOT, 'docs/pictures', `${name}.png`), animations: 'disabled' })
}
