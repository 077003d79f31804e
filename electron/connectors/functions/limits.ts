import { formatDuration } from '#shared/duration.ts'
import { megabytes } from '#shared/limits.ts'

export const MEMORY_BYTES = 256 * 1024 * 1024

type Named = { name: string } | { code: string }

export function subjectOf(program: Named): string {
  return 'name' in program ? program.name : 'The code'
}

export function tooLong(program: Named, timeLimitMs: number): string {
  return `${subjectOf(program)} passed the limit of ${formatDuration(timeLimitMs)} for one function.`
}

export function tooLarge(program: Named): string {
  return `${subjectOf(program)} passed the limit of ${megabytes(MEMORY_BYTES)} of memory for one function.`
}
