import { valueAt } from '../../forms/pointer.ts'
import { isObject, type Json, type JsonObject, type KeyPath, toText } from '../../value.ts'
import { excerpt, nearMiss } from '../../wording.ts'
import type { Edit } from '../edit/edits.ts'

/** The edit that mends a problem, and the words on its button. */
export interface Fix {
  label: string
  edits: Edit[]
}

/** Works a fix out from the file and the problem's place in it. Undefined where no one way is obvious. */
export type Mend = (file: JsonObject, path: KeyPath) => Fix | undefined

export function setTo(value: Json | undefined, label: string): Mend {
  return (_, path) => ({ label, edits: [{ type: 'set', path, value }] })
}

/** Sets a key of the step or link that has the problem. */
export function setKey(key: string, value: Json | undefined, label: string): Mend {
  return (file, path) => setTo(value, label)(file, [...path.slice(0, 2), key])
}

/** Mends another step than the one that has the problem. */
export function inStep(id: string, mend: Mend): Mend {
  return (file) => {
    const index = [file.nodes].flat().findIndex((entry) => isObject(entry) && toText(entry.id ?? '') === id)
    return index < 0 ? undefined : mend(file, ['nodes', index])
  }
}

/** Adds to the end of the list at a place. */
export function addTo(list: KeyPath, items: Json[], label: string): Mend {
  return (file) => {
    const known = valueAt(file, list) ?? []
    return Array.isArray(known) ? setTo([...known, ...items], label)(file, list) : undefined
  }
}

export const REMOVE = setTo(undefined, 'Remove it')

export function changeTo(word: string): string {
  return `Change to “${excerpt(word, 40)}”`
}

/** Puts the name that was meant in the place of a misspelt one. */
export function nearestValue(known: readonly string[]): Mend {
  return (file, path) => {
    // One text may stand for a list of one.
    const place = typeof valueAt(file, path.slice(0, -1)) === 'string' ? path.slice(0, -1) : path
    const word = valueAt(file, place)
    const meant = typeof word === 'string' ? nearMiss(word, known) : undefined
    return meant === undefined ? undefined : setTo(meant, changeTo(meant))(file, place)
  }
}

/** Moves the value to another key beside it, unless that has one. */
export function moveTo(key: string, label: string): Mend {
  return (file, path) => {
    const [value, target] = [valueAt(file, path), [...path.slice(0, -1), key]]
    if (value === undefined || valueAt(file, target) !== undefined) return undefined
    return {
      label,
      edits: [
        { type: 'set', path: target, value },
        { type: 'set', path, value: undefined },
      ],
    }
  }
}

/** Renames a misspelt key. One that is like no other is removed. */
export function nearestKey(known: readonly string[]): Mend {
  return (file, path) => {
    const meant = nearMiss(`${path.at(-1)}`, known)
    return (meant === undefined ? undefined : moveTo(meant, changeTo(meant))(file, path)) ?? REMOVE(file, path)
  }
}
