import { isObject, type Json } from '../../value.ts'

// JSON that is half typed into a field stands in the file like this. So it is saved, undone and kept as a draft
// with the rest, and the check keeps the workflow from running on it.

const KEY = '$unfinished'

export function unfinished(text: string): Json {
  return { [KEY]: text }
}

export function unfinishedText(value: Json | undefined): string | undefined {
  return isObject(value) && typeof value[KEY] === 'string' ? value[KEY] : undefined
}
