import { isObject, type Json, toText } from '#shared/value.ts'

// The ways in which servers say that a list goes on. Names are matched in lower case, with only their letters.

export type Reply = { body: Json; headers: Json }
/** What has been had so far, counted from the start of the list. */
export type Progress = { items: number; pages: number }

const MORE = /^(has)?more(results|items|pages|data|records)?$|^hasnext(page)?$|^istruncated$/
const LAST = /^(is)?last(page)?$/
const NEXT = /^(odata)?next(page|records)?(token|cursor|link|ur[il]|offset)?$|^continuationtoken$/
const TOTAL_ITEMS = /^(pagination)?total(count|items|results|elements|entries|records|size)$|^odatacount$/
const TOTAL_PAGES = /^(wp|pagination)?totalpages$|^lastpage$/
/** An order has a total too, so this one counts only as a header, or beside a key that is about pages. */
const PLAIN_TOTAL = /^(wp)?total$|^count$/
const ABOUT_PAGES = /^(limit|offset|skip|page|currentpage|perpage|pagesize|startat|maxresults|next|previous)$/
const DEEPEST = 4

/** A key of the body or a header. `beside` has the names at its level, and is left out for a header. */
type Field = { label: string; name: string; value: Json; beside?: string[] }

const plain = (name: string): string => name.toLowerCase().replace(/^x-|[^a-z]/g, '')

function fieldsIn(body: Json, path: string[] = []): Field[] {
  // What has an id is one thing, such as an invoice or a post, and its "next" is another.
  if (!isObject(body) || path.length === DEEPEST || 'id' in body) return []
  const beside = Object.keys(body).map(plain)
  return Object.entries(body).flatMap(([key, value]) => [
    { label: `"${[...path, key].join('.')}"`, name: plain(key), value, beside },
    ...fieldsIn(value, [...path, key]),
  ])
}

function fieldsOf({ body, headers }: Reply): Field[] {
  const named = Object.entries(isObject(headers) ? headers : {})
  return [...fieldsIn(body), ...named.map(([key, value]) => ({ label: `its header ${key}`, name: plain(key), value }))]
}

export function linkedAsNext(headers: Json): string | undefined {
  const links = toText((isObject(headers) && headers.link) || '').matchAll(/<([^<>]*)>([^<]*)/g)
  return Array.from(links).find(([, , about = '']) => /\brel\s*=\s*("[^"]*\bnext\b|next\b)/i.test(about))?.[1]
}

function leadsOn(value: Json): boolean {
  return isObject(value) ? Object.values(value).some(leadsOn) : Boolean(value) && !Array.isArray(value)
}

/** An offset that is a number says where this page is. One that is a token can only lead to the next. */
function isToken({ name, value, beside }: Field): boolean {
  // Reddit's, and MediaWiki's.
  if (name === 'after') return typeof value === 'string' && /^t\d_/.test(value)
  if (name === 'continue') return typeof value === 'string' && beside?.length !== 1 && value.includes('||')
  return name === 'offset' && typeof value === 'string' && /^[a-z]\S{11,}$/i.test(value)
}

/** A yes or a no in so many words, which counts for more than a cursor that a last page may have too. */
function flagOf(fields: Field[]): (Field & { isMore: boolean }) | undefined {
  const flag = fields.find(({ name, value }) => typeof value === 'boolean' && (MORE.test(name) || LAST.test(name)))
  return flag && { ...flag, isMore: flag.value === MORE.test(flag.name) }
}

export function saysItIsLast(reply: Reply): boolean {
  return flagOf(fieldsOf(reply))?.isMore === false
}

/** What in a reply says that its list goes on, in words. Totals count only with `progress`. */
export function signOfMore(reply: Reply, progress: Progress | undefined, isEmpty: boolean): string | undefined {
  const fields = fieldsOf(reply)
  const flag = flagOf(fields)
  if (flag) return flag.isMore ? `${flag.label} is ${flag.value}` : undefined
  // Some servers lead on from every page, the empty ones too.
  if (!isEmpty) {
    if (linkedAsNext(reply.headers)) return 'its Link header leads to a next page'
    const next = fields.find((field) => (NEXT.test(field.name) || isToken(field)) && leadsOn(field.value))
    if (next) return `${next.label} leads to a next page`
  }
  if (!progress) return undefined
  const total = fields.find(({ label, name, value, beside }) => {
    // Elasticsearch's.
    if (label === '"hits.total.value"') return Number(value) > progress.items
    // An empty list is often said to have one page.
    if (TOTAL_PAGES.test(name)) return Number(value) > Math.max(progress.pages, 1)
    const isAboutPages = beside?.some((other) => ABOUT_PAGES.test(other)) ?? true
    return (TOTAL_ITEMS.test(name) || (PLAIN_TOTAL.test(name) && isAboutPages)) && Number(value) > progress.items
  })
  return total && `${total.label} is ${total.value}`
}

/** For a reply that nobody has said is a page. One with no list in it is none. */
export function signOfPage(reply: Reply): string | undefined {
  const lists = [reply.body, ...fieldsIn(reply.body).map(({ value }) => value)].filter(Array.isArray)
  if (lists.length === 0) return undefined
  const items = lists.reduce((sum, { length }) => sum + length, 0)
  // With no items, a total is what was asked for.
  return signOfMore(reply, items > 0 ? { items, pages: 1 } : undefined, items === 0)
}

const PLACE = /^(page(number|token)?|offset|skip|start(at|ingafter)|(next|start)?cursor|endingbefore)$/

/** Whether a query asks for a page that need not be the first. */
export function asksForPlace(query: Iterable<[name: string, value: string | null]>, parameter?: string): boolean {
  return Array.from(query).some(
    ([name, value]) => (name === parameter || PLACE.test(plain(name))) && !/^[01]?$/.test(value ?? ''),
  )
}
