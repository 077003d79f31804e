import type { Json } from '../value.ts'
import type { Found, Surroundings } from './draft.ts'
import type { Entry } from './source.ts'

interface Wording {
  /** One file of it, in a sentence: "This file is …". */
  title: string
  /** In a list of what can be imported. */
  label: string
  /** For someone whose file is in no known format: what it is recognised by. */
  hint: string
  /** Its steps call another agent, whose address the person may give. */
  takesAgent?: true
}

/** A format that is written in YAML or JSON. */
interface DataFormat extends Wording {
  reads: 'data'
  detect(data: Json): boolean
  convert(root: Entry, surroundings: Surroundings): Promise<Found[]>
}

/** A format with a syntax of its own. These are tried before the file is parsed. */
interface TextFormat extends Wording {
  reads: 'text'
  detect(text: string): boolean
  convert(text: string, surroundings: Surroundings): Promise<Found[]>
}

export type ImportFormat = DataFormat | TextFormat

/**
 * Another system's way of writing workflows. Every check loads the definitions, so `convert` imports its code when it
 * is called. It gives one `Found` for each workflow in the source.
 *
 * @example
 * export const recipe = defineImportFormat({
 *   title: 'a recipe',
 *   label: 'a recipe',
 *   hint: 'recipes (`recipe.steps`)',
 *   reads: 'data',
 *   detect: (data) => isObject(data) && 'recipe' in data,
 *   convert: async (root) => [{ id: 'recipe', entry: root, read: (await import('./workflow.ts')).readRecipe }],
 * })
 */
export function defineImportFormat(format: ImportFormat): ImportFormat {
  return format
}
