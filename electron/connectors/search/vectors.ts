import { IN_SCOPE, type Index, withIndex } from './database.ts'

// A vector is kept under its passage's hash, so a file that is edited or moved costs only its new passages.

/** `model` tells apart all whose vectors cannot be compared. `targets` are the documents that may be read. */
export type Scope = { workspace: string; targets: string[]; model: string }

const UNEMBEDDED = `FROM passages WHERE document IN (${IN_SCOPE})
  AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = :model AND vectors.hash = passages.hash)`

export type Unembedded = { hash: string; text: string; target: string }

/** The next passages that have no vector, and how many there are in all. */
export function unembedded({ workspace, targets, model, most }: Scope & { most: number }): {
  next: Unembedded[]
  count: number
} {
  const scope = { targets: JSON.stringify(targets), model }
  return withIndex(workspace, (index) => {
    const all = index
      .prepare<object, number>(`SELECT min(id) ${UNEMBEDDED} GROUP BY hash ORDER BY 1`)
      .pluck()
      .all(scope)
    const byId = index.prepare<[number], Unembedded>(
      'SELECT hash, text, target FROM passages JOIN documents ON documents.id = document WHERE passages.id = ?',
    )
    return { next: all.slice(0, most).flatMap((id) => byId.get(id) ?? []), count: all.length }
  })
}

function unit(vector: readonly number[]): Float32Array {
  const length = Math.hypot(...vector) || 1
  return Float32Array.from(vector, (part) => part / length)
}

export type Embedded = { workspace: string; model: string; vectors: [hash: string, vector: number[]][] }

export function storeVectors({ workspace, model, vectors }: Embedded): void {
  withIndex(workspace, (index) => {
    const add = index.prepare('REPLACE INTO vectors VALUES (?, ?, ?)')
    const addAll = index.transaction(() => {
      for (const [hash, vector] of vectors) add.run(model, hash, Buffer.from(unit(vector).buffer))
    })
    addAll.immediate()
  })
}

export function forgetUnusedVectors(index: Index): void {
  index.exec('DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM passages)')
}

/** The ids of passages, the nearest in meaning first. Undefined if one has no vector. */
export function nearest(index: Index, targets: string, model: string, question: number[]): number[] | undefined {
  const asked = unit(question)
  const rows = index.prepare<object, { id: number; vector: Buffer | null }>(
    `SELECT id, vector FROM passages LEFT JOIN vectors ON model = :model AND vectors.hash = passages.hash
     WHERE document IN (${IN_SCOPE})`,
  )
  const scored: { id: number; score: number }[] = []
  // A row's bytes need not begin at a multiple of four, so they are copied here.
  const other = new Float32Array(asked.length)
  for (const { id, vector } of rows.iterate({ targets, model })) {
    if (!vector) return undefined
    vector.copy(new Uint8Array(other.buffer))
    let score = 0
    for (let at = 0; at < asked.length; at++) score += (asked[at] ?? 0) * (other[at] ?? 0)
    scored.push({ id, score })
  }
  return scored.sort((a, b) => b.score - a.score).map(({ id }) => id)
}
