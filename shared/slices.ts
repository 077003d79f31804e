// What is long is copied a slice at a time. That holds no process up, and no second copy is whole in memory.

export const ITEMS_AT_ONCE = 2000
export const CHARACTERS_AT_ONCE = 1_000_000

export function* slicesOf<Item>(items: readonly Item[], size = ITEMS_AT_ONCE): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}

/** It never parts a surrogate pair. */
export function* textSlicesOf(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + CHARACTERS_AT_ONCE
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1
    yield text.slice(start, end)
  }
}
