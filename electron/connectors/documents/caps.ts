import { megabytes } from '#shared/limits.ts'
import type { Limit } from '../processes/pool.ts'

const MOST_SECONDS = 120
const MOST_MEMORY = 2048 * 1024 * 1024

/** A small file can ask for any amount of work. The time is for the whole file, or for each page where it has pages. */
export function capsFor(name: string, done: 'read' | 'written' | 'drawn'): Limit {
  const cure = 'If it is not damaged, split it into smaller files.'
  return {
    ms: MOST_SECONDS * 1000,
    message: `${name} could not be ${done} in ${MOST_SECONDS} seconds. ${cure}`,
    memory: {
      bytes: MOST_MEMORY,
      message: `${name} could not be ${done} in ${megabytes(MOST_MEMORY)} of memory. ${cure}`,
    },
  }
}
