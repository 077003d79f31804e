import { unusedName } from '../../flow/file/name.ts'

/** An answer needs the first for its button, and A2UI refuses the others in a path. */
const RESERVED = ['action', '__proto__', 'constructor', 'prototype']

/** Why a field or a button cannot have this name. */
export function nameFault(name: string, taken: ReadonlySet<string>): string | undefined {
  if (name === '') return 'Give it a name.'
  if (name.includes('{{')) return 'A name cannot hold a template.'
  if (RESERVED.includes(name)) return `“${name}” has another use. Choose another name.`
  return taken.has(name) ? `The form has a “${name}” already.` : undefined
}

/** A free name that is easy to write in an expression: `Due date` gives `due_date`. */
export function nameFrom(label: string, taken: ReadonlySet<string>, otherwise: string): string {
  const words = label.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [otherwise]
  return unusedName(words.slice(0, 5).join('_'), new Set([...taken, ...RESERVED]), '_')
}

/** `due_date` and `dueDate` give `Due date`. */
export function labelFrom(name: string): string {
  const words = name
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/[_{]+/g, ' ')
    .trim()
  return words.replace(/^./u, (letter) => letter.toUpperCase())
}
