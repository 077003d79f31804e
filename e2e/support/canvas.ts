import { expect, type Locator, type Page } from '@playwright/test'

// The canvas, worked with a real mouse.

export function card(page: Page, id: string) {
  return page.locator(`.react-flow__node[data-id="${id}"] .card`)
}

export function frame(page: Page, id: string) {
  return page.locator(`.react-flow__node[data-id="${id}"] .frame`)
}

export function link(page: Page, from: string, to: string) {
  return page.locator(`.react-flow__edge[data-id="${from}→${to}"] .link`)
}

export async function centreOf(locator: Locator) {
  // Hovering waits until it has stopped moving.
  await locator.hover()
  const { x, y, width, height } = await locator.boundingBox()
  return { x: x + width / 2, y: y + height / 2 }
}

export async function drag(page: Page, from, to) {
  await page.mouse.move(from.x, from.y)
  await page.mouse.down()
  await page.mouse.move(to.x, to.y, { steps: 8 })
  await page.mouse.up()
}

/** A point of the window, from one counted from the canvas's top left corner. */
export async function onCanvas(page: Page, x: number, y: number) {
  const box = await page.getByRole('region', { name: 'Canvas' }).boundingBox()
  return { x: box.x + x, y: box.y + y }
}

/** Opens Steps, unless it is open. */
export async function paletteStep(page: Page, label: string) {
  const opener = page.locator('.palette-opener')
  await opener.or(page.locator('.palette')).waitFor()
  if (await opener.isVisible()) await opener.click()
  return page.getByRole('group', { name: 'Steps to add' }).getByRole('button', { name: label, exact: true })
}

export async function dragFromPalette(page: Page, label: string, x: number, y: number) {
  await drag(page, await centreOf(await paletteStep(page, label)), await onCanvas(page, x, y))
}

export async function dragLink(page: Page, from: string, to: string, answer = async () => {}) {
  const end = await centreOf(card(page, to).locator('.target'))
  await drag(page, await centreOf(card(page, from).locator('.source')), end)
  await answer()
  await expect(link(page, from, to)).toBeAttached()
}

export function pointOnLink(page: Page, from: string, to: string, along = 0.5) {
  return link(page, from, to)
    .locator('.link-line')
    .evaluate((line: SVGPathElement, part) => {
      const point = line.getPointAtLength(line.getTotalLength() * part).matrixTransform(line.getScreenCTM())
      return { x: point.x, y: point.y }
    }, along)
}

export async function clickLink(page: Page, from: string, to: string, along = 0.5) {
  const { x, y } = await pointOnLink(page, from, to, along)
  await page.mouse.click(x, y)
}
