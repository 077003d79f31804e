import { useEffect, useState } from 'react'
import { standpointOf } from '#shared/assist/site.ts'
import { spell } from '#shared/expr/reads.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import type { KeyPath } from '#shared/value.ts'
import { surroundings, useLastRun } from './last-run.ts'

const PAUSE_MS = 300
const MOST_RECORDS = 12

/** By expression, what the last run had at these paths, in a few words. For what no sample tells, such as a step's text. */
export function useRunValues(place: KeyPath, paths: KeyPath[]): Record<string, string> {
  const { run, status } = useLastRun()
  const [found, setFound] = useState<Record<string, string>>({})
  const records = [...new Map(paths.map((path) => [spell(path.slice(0, -1)), path.slice(0, -1)])).values()]
  const question = run ? JSON.stringify([place, records.slice(0, MOST_RECORDS), run, status]) : ''

  useEffect(() => {
    if (!question) return
    let isWanted = true
    const timer = setTimeout(async () => {
      const [at, asked] = JSON.parse(question) as [KeyPath, KeyPath[]]
      const { file, contents } = surroundings()
      const values: Record<string, string> = {}
      // One at a time, since a later question ends an earlier one.
      for (const record of asked) {
        const seen = isWanted ? await contents(standpointOf(file, spotAt(file, at)), record) : null
        for (const { key, kind, text } of seen?.members ?? [])
          values[spell([...record, key])] = kind === 'string' ? JSON.parse(text) : kind === 'null' ? '' : text
      }
      if (isWanted) setFound(values)
    }, PAUSE_MS)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [question])
  return question ? found : {}
}
