import fs from 'node:fs'
import path from 'node:path'
import { messageOf } from '#shared/errors.ts'
import { redactSecrets } from '#shared/secret-looks.ts'
import { clipped } from '#shared/wording.ts'
import { Mask } from '../../connectors/masking.ts'
import { homeFolder } from '../../workspace/home.ts'
import { moveSync } from '../../workspace/moving.ts'
import { seenSecrets } from '../../workspace/seen-secrets.ts'
import { appendWhole } from '../../workspace/writing.ts'

const LARGEST_LOG = 1024 * 1024
const LONGEST_ENTRY = 8000
const REPEAT_AFTER_MS = 60_000

export function logFile(): string {
  return path.join(homeFolder(), 'logs/stepwell.log')
}

/** Messages and stacks only. An error's other properties may hold a whole request. */
function textOf(error: unknown, causes = 3): string {
  if (!(error instanceof Error)) return messageOf(error)
  const own = error.stack?.includes(error.message) ? error.stack : error.message
  return error.cause && causes > 0 ? `${own}\nCaused by: ${textOf(error.cause, causes - 1)}` : own
}

let latest = { entry: '', at: 0 }

/** Adds an error to the log, and gives the entry, which has no secret in it. It never throws. */
export function logError(source: string, error: unknown): string {
  const hidden = redactSecrets(new Mask(seenSecrets()).text(`${source}: ${textOf(error)}`))
  // Only an entry's first line starts at the margin, so no text can pass for another entry.
  const entry = clipped(hidden, LONGEST_ENTRY).replace(/\s*[\r\n]\s*/g, '\n    ')
  if (entry === latest.entry && Date.now() - latest.at < REPEAT_AFTER_MS) return entry
  latest = { entry, at: Date.now() }
  try {
    const file = logFile()
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
    if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG)
      moveSync(file, file.replace(/log$/, 'old.log'))
    appendWhole(file, `${new Date().toISOString()} ${entry}\n`, { mode: 0o600 })
  } catch {
    // The full disk may be the very error.
  }
  return entry
}
