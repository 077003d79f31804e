import { Refusal } from '#shared/errors.ts'
import { plainNumber } from '#shared/plain-number.ts'
import { isLimit } from '#shared/steps/list.ts'
import { toValue } from '#shared/value.ts'
import { described, excerpt } from '#shared/wording.ts'
import type { Executor } from '../executor.ts'
import { keysOf, notAList, numbered, ownContent } from './items.ts'
import { sorted } from './sorting.ts'

export const list: Executor<'list'> = async (context, settings) => {
  const { from, where, unique_by, sort_by, descending = false, limit, select } = settings
  const { expressions } = context
  const content = await ownContent(context, from)
  if (!Array.isArray(content)) throw notAList(content, from, context)
  let items = numbered(content)

  if (where !== undefined) {
    const verdicts = await expressions.evaluateEach('where', where, items)
    items = items.filter(({ index }) => {
      const verdict = verdicts[index] ?? null
      if (typeof verdict === 'boolean') return verdict
      throw new Refusal(
        `"where" needs true or false, but for item ${index + 1} \`${excerpt(where)}\` gave ${described(verdict)}.`,
      )
    })
  }
  if (unique_by !== undefined) {
    const [keys, seen] = [await keysOf(context, 'unique_by', unique_by, items), new Set<string | undefined>()]
    items = items.filter((_, place) => !seen.has(keys[place]) && seen.add(keys[place]))
  }
  if (sort_by !== undefined)
    items = sorted(items, await expressions.evaluateEach('sort_by', sort_by, items), descending)
  if (limit !== undefined) {
    const most = typeof limit === 'string' ? plainNumber(limit.trim()) : limit
    if (!isLimit(most)) throw new Refusal(`"limit" needs a whole number, 0 or more, but it gave ${described(limit)}.`)
    items = items.slice(0, most)
  }

  const kept = items.map(({ item }) => item)
  if (select === undefined) return toValue(kept)
  context.state.madeFrom(kept)
  // Here `index` is the item's place in the result, as for a rank.
  return toValue(await expressions.fillEach('select', select, numbered(kept)))
}
