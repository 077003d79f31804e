import type { IMPORT_CALLS } from '#shared/api/imports.ts'
import type { Handlers } from '#shared/api.ts'
import { fetchAgentCard } from '../app/probes.ts'
import type { Workflows } from '../workflows/workflows.ts'
import { PendingImport } from './importing.ts'

export function importCalls(workflows: Workflows): Handlers<keyof typeof IMPORT_CALLS> {
  return {
    'imports.card': ({ url }) => fetchAgentCard(url),
    'imports.preview': async (source) => (await PendingImport.of(workflows, source)).preview(),
    'imports.write': async ({ chosen, ...source }) => (await PendingImport.of(workflows, source)).write(chosen),
  }
}
