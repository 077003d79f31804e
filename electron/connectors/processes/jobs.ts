import type { Failure } from '#shared/errors.ts'

/** What a child process can be asked to do. Each job's libraries load when it is first asked for. */
export const JOBS = {
  sql: async () => (await import('../sql/query.ts')).query,
  function: async () => (await import('../functions/sandbox.ts')).callInSandbox,
  pdf: async () => (await import('../documents/pdf.ts')).pdfText,
  parse: async () => (await import('../documents/parse.ts')).parseDocument,
  format: async () => (await import('../documents/format.ts')).formatDocument,
  totals: async () => (await import('../documents/csv-read.ts')).totalsRowOf,
}

export type JobName = keyof typeof JOBS
type Work<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>
export type JobInput<Name extends JobName> = Parameters<Work<Name>>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<Work<Name>>>

export type Order = { job: JobName; input: unknown }
export type Outcome = { output: unknown } | { failure: Failure; isRefusal: boolean }
