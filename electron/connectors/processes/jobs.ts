import type { Failure } from '#shared/errors.ts'

/**
 * What a child process can be asked to do. Each job's libraries load when it is first asked for. A job gets its input,
 * and a function to tell of progress with.
 */
export const JOBS = {
  sql: async () => (await import('../sql/query.ts')).query,
  function: async () => (await import('../functions/sandbox.ts')).callInSandbox,
  read: async () => (await import('../documents/registry.ts')).read,
  write: async () => (await import('../documents/registry.ts')).write,
  workbook: async () => (await import('../documents/excel/write.ts')).writeWorkbook,
  draw: async () => (await import('../documents/pictures/draw.ts')).draw,
  isLanguage: async () => (await import('../documents/pictures/engine.ts')).isLanguage,
  totals: async () => (await import('../documents/csv-read.ts')).totalsRowOf,
  yamlAsJson: async () => (await import('../connections/yaml-as-json.ts')).asJson,
  listDocuments: async () => (await import('../search/listing.ts')).listDocuments,
  index: async () => (await import('../search/indexing.ts')).indexDocument,
  unembedded: async () => (await import('../search/vectors.ts')).unembedded,
  storeVectors: async () => (await import('../search/vectors.ts')).storeVectors,
  find: async () => (await import('../search/finding.ts')).find,
}

export type JobName = keyof typeof JOBS
type Work<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>
export type JobInput<Name extends JobName> = Parameters<Work<Name>>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Work<Name>>>

/** `memory` is the most bytes that the process may take meanwhile. */
export type Order = { job: JobName; input: unknown; memory?: number }
export type Outcome = { output: unknown } | { failure: Failure; isRefusal: boolean }
