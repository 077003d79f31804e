import { itemOf, listOf, optionsOf, type Shape, UNKNOWN } from '../schema/shape.ts'
import type { EveryPage } from '../steps/pages.ts'
import type { OperationParameter } from './operation.ts'

// OpenAPI has no word for pages, so names tell. A wrong guess fails the step if the server says that there is more.

const CURSOR = /^((start|next|page)?cursor|(next)?(page|continuation|pagination|next)token|after|marker|offset)$/
const NEXT_CURSOR = /^(next(page)?(cursor|token|marker)|endcursor|continuationtoken|cursor|after|offset)$/
const NEXT_LINK = /^(odata)?next(page)?(link|ur[il])?$/
const ITEMS = /^(items|data|results|values?|records|entries)$/

const plain = (path: string): string => (path.split('.').at(-1) ?? '').toLowerCase().replace(/[^a-z]/g, '')

/** By their paths, such as `meta.next_cursor`. */
function fieldsIn(shape: Shape, depth = 2): [string, Shape][] {
  return optionsOf(shape).flatMap((option) =>
    Object.entries(option.kind === 'record' && depth > 0 ? option.fields : {}).flatMap(([key, field]) => [
      [key, field] as [string, Shape],
      ...fieldsIn(field, depth - 1).map(([path, inner]): [string, Shape] => [`${key}.${path}`, inner]),
    ]),
  )
}

const listsIn = (reply: Shape): [string, Shape][] => fieldsIn(reply).filter(([, { kind }]) => kind === 'list')

export function guessPages(parameters: OperationParameter[], reply: Shape, headers: string[]): EveryPage | undefined {
  const asked = (name: RegExp): OperationParameter | undefined =>
    parameters.find((one) => one.in === 'query' && name.test(plain(one.name)))
  const told = (name: RegExp): string | undefined =>
    fieldsIn(reply).find(([path, { kind }]) => kind === 'string' && name.test(plain(path)))?.[0]
  const lists = listsIn(reply).map(([path]) => path)
  const items = lists.length > 1 ? lists.find((path) => ITEMS.test(plain(path))) : undefined

  if (headers.some((name) => /^link$/i.test(name))) return { type: 'link', items }
  const [cursor, lastId] = [asked(CURSOR), asked(/^startingafter$/)]
  const next = told(NEXT_CURSOR) ?? (cursor?.schema.type === 'string' ? told(/^next$/) : undefined)
  const link = told(NEXT_LINK)
  if (link && link !== next) return { type: 'link', next: link, items }
  if (cursor && next) return { type: 'cursor', parameter: cursor.name, next, items }
  if (lastId) return { type: 'last_id', parameter: lastId.name, items }
  const [page, offset] = [asked(/^page(number|no|num)?$/), asked(/^(offset|skip|startat)$/)]
  if (page) return { type: 'number', parameter: page.name, items }
  return offset && { type: 'offset', parameter: offset.name, items }
}

/** The one list that all the pages of a reply come to. */
export function shapeOfPages(reply: Shape, items: string | undefined): Shape {
  if (reply.kind === 'list') return reply
  const [list, another] = listsIn(reply).filter(([path]) => path === (items ?? path))
  return listOf(list && !another ? itemOf(list[1]) : UNKNOWN)
}
