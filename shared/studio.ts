import type { ProviderType } from './providers.ts'

// What the window is told of agents' files, templates, model servers and spend.

export interface AgentFileListing {
  name: string
  /** From the top of the workspace. */
  path: string
  /** Its description, or else the start of its body. */
  summary: string
  problems: number
  isUnsaved: boolean
}

export const TEMPLATES = [
  { value: 'research-brief', label: 'Research brief', help: 'From your notes and the web.' },
  { value: 'draft-and-refine', label: 'Draft and refine', help: 'One agent drafts, and another tightens.' },
  { value: 'script-report', label: 'A script’s report', help: 'A script counts, and a model writes.' },
  { value: 'invoices', label: 'Invoices', help: 'PDFs and photos fill a ledger.' },
  { value: 'digest', label: 'Digest', help: 'What is new, approved and posted.' },
  { value: 'ask-my-documents', label: 'Ask my documents', help: 'Answers, with the pages to check.' },
  { value: 'documents-bot', label: 'A bot that answers from my documents', help: 'On Telegram, with a memory.' },
  { value: 'watch-a-feed', label: 'Watch a feed or a page', help: 'Tells you what is new, once.' },
  { value: 'triage', label: 'Triage my inbox', help: 'Labels mail, and drafts the replies.' },
  { value: 'tickets', label: 'Tickets', help: 'Labels 500 rows under a cost limit.' },
] as const
export type Template = (typeof TEMPLATES)[number]['value']

export interface FoundServer {
  /** The name that it gets as a provider. */
  name: string
  label: string
  type: ProviderType
  address: string
  models: string[]
}

/** Stands in a workflow's place for what the composer's calls cost. The capital keeps it from being a workflow's name. */
export const COMPOSER = 'Composer'

/** What one workflow's runs of one day are known to have cost. `unpriced` counts those with a call of unknown price. */
export interface Spend {
  /** The local date on which they started, as in 2026-03-01. */
  day: string
  workflow: string
  dollars: number
  unpriced: number
}
