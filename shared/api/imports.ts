import { z } from 'zod'
import type { Format } from '../imports/formats.ts'
import { gives, text, workspace } from './call.ts'

/** What one workflow of a source would become. `id` is the source's name for it. */
export interface Importable {
  id: string
  /** A name that is free. */
  workflow: string
  title: string | null
  description: string | null
  steps: number
  /** What does not carry over. */
  warnings: string[]
  /** What the check finds in the result. An error keeps it from running until it is mended. */
  problems: { severity: 'error' | 'warning'; message: string }[]
  effects: string[]
}

export interface ImportPreview {
  format: Format
  workflows: (Importable | { id: string; fault: string })[]
}

export type Imported = Importable & { path: string }

/** `agent` is where a template's skills are sent, whatever it says itself. */
const source = { workspace, text, agent: text.optional() }

export const IMPORT_CALLS = {
  /** The text of the card of the agent at an address. */
  'imports.card': gives<string>()({ url: text }),
  /** Writes nothing. */
  'imports.preview': gives<ImportPreview>()(source),
  /** `chosen` are places in the preview's list. */
  'imports.write': gives<Imported[]>()({ ...source, chosen: z.array(z.int()) }),
}
