import { Refusal } from '#shared/errors.ts'
import { isFile } from '#shared/files/record.ts'
import { isBlank, isSame, toValue } from '#shared/value.ts'
import { counted, excerpt, grouped } from '#shared/wording.ts'
import type { Executor } from '../executor.ts'
import { innerList, keysOf, keyText, notAList, numbered, ownContent } from './items.ts'

export const onlyNew: Executor<'only_new'> = async (context, { from, key, first_run, forget_gone }) => {
  const content = await ownContent(context, from)
  if (isBlank(content)) throw notAList(content, from, context)
  // A record or a text is one item, and stays as it is.
  const items = Array.isArray(content) ? content : [content]
  // A file that is sent again often has another name, so it is known by its bytes.
  const keys = await (key === undefined
    ? items.map((item) => keyText(isFile(item) ? item.$file : item))
    : keysOf(context, 'key', key, numbered(items)).catch((error) => {
        throw error instanceof Refusal && innerList(content) ? notAList(content, from, context) : error
      }))

  const firsts = new Map<string, number>()
  const repeats: string[] = []
  for (const [place, text] of keys.entries()) {
    const first = firsts.get(text)
    if (first === undefined) firsts.set(text, place)
    else if (!isSame(items[first], items[place]))
      repeats.push(`Item ${place + 1} has the key "${excerpt(text)}" of item ${first + 1}, so it is left out.`)
  }
  if (repeats[0]) {
    const more = repeats.length > 1 ? ` So it is with ${counted(repeats.length - 1, 'other')}.` : ''
    context.note('repeats', 'warning', `${repeats[0]}${more} If they are different things, change "key".`)
  }

  const mode = { passesFirstRunOver: first_run === 'none', forgetsOthers: forget_gone }
  const { places, held, passedOver } = await context.state.claim([...firsts.keys()], mode)
  const told = [
    passedOver === undefined
      ? `${grouped(places.length)} of ${counted(firsts.size, 'item')} ${places.length === 1 ? 'is' : 'are'} new.`
      : `This is its first run, so it passes over ${counted(passedOver, 'item')}.`,
    ...Object.entries(held).map(([run, count]) => `Run ${run}, which has not ended, has ${grouped(count)}.`),
  ]
  context.note('claimed', 'notice', told.join(' '))

  const distinct = [...firsts.values()]
  const fresh = places.map((place) => items[distinct[place] ?? -1] ?? null)
  return toValue(Array.isArray(content) || fresh.length === 0 ? fresh : content)
}
