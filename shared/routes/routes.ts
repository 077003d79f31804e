import { type CanvasLink, type CanvasStep, type Model, textOf } from '../flow/canvas/model.ts'
import { NEVER, type RouteTest, testOf } from './conditions.ts'

// The Routes grid is a view of an exclusive gateway's links. Nothing else is kept in the file.

export const ACTIONS = [
  { value: 'continue', label: 'Continue' },
  { value: 'abort', label: 'Abort' },
  { value: 'go', label: 'Go to task' },
] as const
export type Action = (typeof ACTIONS)[number]['value']

export interface Route {
  link: CanvasLink
  test: RouteTest
  action: Action
}

export interface Routes {
  gateway: CanvasStep
  /** In the order in which they are tried. */
  rows: Route[]
  /** The link that is taken when no row matches. Its step is where Continue leads. */
  otherwise: CanvasLink | undefined
}

export function hasRoutes(step: CanvasStep | undefined): boolean {
  return step?.definition?.gateway === 'first'
}

export function isAbort(step: CanvasStep | undefined): boolean {
  return /^stop failed$/i.test(`${textOf(step?.entry.type)} ${textOf(step?.entry.status)}`)
}

/** A condition that is still empty makes a row too. */
function isRow({ entry }: CanvasLink): boolean {
  return !entry.default && [entry.when, entry.if, entry.loop].some((value) => value !== undefined && value !== null)
}

export function linksFrom({ links }: Model, { key }: CanvasStep): CanvasLink[] {
  return links.filter(({ from, entry }) => from === key && !entry.error)
}

export function routesOf(model: Model, gateway: CanvasStep): Routes {
  const links = linksFrom(model, gateway)
  const otherwise = links.find(({ entry }) => entry.default) ?? links.find((link) => !isRow(link))
  const rows = links.filter(isRow).map((link): Route => {
    const action = link.to === otherwise?.to ? 'continue' : isAbort(model.byKey.get(link.to)) ? 'abort' : 'go'
    return { link, test: testOf(link.entry), action }
  })
  return { gateway, rows, otherwise }
}

/** The gateway that holds a step's routes, if all that the step gives goes there. */
export function routesAfter(model: Model, step: CanvasStep): CanvasStep | undefined {
  const [only, another] = linksFrom(model, step)
  const next = only && !another ? model.byKey.get(only.to) : undefined
  return hasRoutes(next) ? next : undefined
}

/** What is likely a mistake in a row, though it can run. */
export function cautionFor(row: Route): string | undefined {
  const { kind, value } = row.test
  if (kind === 'question' && value.trim() === '') return 'Type the yes-or-no question that the model is asked.'
  return kind === 'condition' && value === NEVER ? 'Until this is filled in, the route is never taken.' : undefined
}
