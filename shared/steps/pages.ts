import type { z } from 'zod'
import { whole } from '../schema/schemas.ts'
import { number, plainText, required, type Setting, variants } from '../schema/setting.ts'

export const USUAL_MOST_PAGES = 100

/** The usual name is right more often than not, and a wrong one fails the step. */
const usually = (label: string, initial: string): Setting<string> & { required: true } =>
  required({ ...plainText({ label, placeholder: initial }, 'code'), initial })

const parameter = (usual: string): ReturnType<typeof usually> => usually('Name in the query', usual)

const items = plainText(
  { label: 'Key of the items', placeholder: 'The reply’s only list', help: 'Such as items, or data.orders.' },
  'code',
)

const limit = number(
  { label: 'Pages, at most', placeholder: String(USUAL_MOST_PAGES), help: 'If there are more, the step fails.' },
  whole(1, 10_000),
)

export const pages = variants(
  {
    label: 'Pages',
    placeholder: 'One request',
    help: 'With all pages, the body is one list of their items. One request fails if its reply says there is more.',
  },
  {
    number: { label: 'All, by page number', parts: { parameter: parameter('page'), items, limit } },
    offset: { label: 'All, by offset', parts: { parameter: parameter('offset'), items, limit } },
    cursor: {
      label: 'All, by a cursor in the reply',
      parts: {
        next: usually('Key of the next cursor', 'next_cursor'),
        parameter: parameter('cursor'),
        items,
        limit,
      },
    },
    last_id: {
      label: 'All, by the last item’s id',
      parts: {
        parameter: parameter('starting_after'),
        id: plainText({ label: 'Key of an item’s id', placeholder: 'id' }, 'code'),
        items,
        limit,
      },
    },
    link: {
      label: 'All, by a link to the next',
      parts: {
        next: plainText({ label: 'Key of the next address', placeholder: 'The Link header' }, 'code'),
        items,
        limit,
      },
    },
    first: { label: 'Only the first page', parts: {} },
  },
)

export type EveryPage = Exclude<z.output<typeof pages.schema>, { type: 'first' }>
