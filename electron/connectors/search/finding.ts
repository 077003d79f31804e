import type { Note } from '#shared/run/events.ts'
import { clipped } from '#shared/wording.ts'
import { IN_SCOPE, type Index, withIndex } from './database.ts'
import { forgetUnusedVectors, nearest } from './vectors.ts'
import { matchOf } from './words.ts'

/** Reciprocal rank fusion's usual constant, and how many of each ranking it looks at. */
const FUSION_K = 60
const FUSED = 100
const LONGEST_LINE = 240

export interface Question {
  workspace: string
  /** The documents that may be read. Nothing of any other is given. */
  targets: string[]
  query: string
  limit: number
  meaning?: { model: string; vector: number[] }
  /** How many lines to give that hold the query as it is. */
  mostLines: number
  hasChanged: boolean
}

/** A passage has a `page` where its document has pages, and else the `line` that it begins at. */
export type Hit = { target: string; page: number | null; line: number | null; text: string; score: number }
export type Line = { target: string; page: number | null; heading: string | null; line: number; text: string }
/** A document with a `fault` could not be read at all. */
export type Remark = { target: string; fault: string | null; notes: Note[] }
export type Found = { hits: Hit[]; lines: Line[]; remarks: Remark[] }

type Ranked = [id: number, score: number]

function byWords(index: Index, targets: string, query: string, limit: number): Ranked[] {
  const match = matchOf(query)
  const ranking = `SELECT id, -bm25(words) FROM words CROSS JOIN passages ON id = words.rowid
    WHERE words MATCH :match AND document IN (${IN_SCOPE}) ORDER BY 2 DESC, hash LIMIT :limit`
  return match ? index.prepare<object, Ranked>(ranking).raw().all({ match, targets, limit }) : []
}

/** 1 is for a passage that both rankings put first. */
function fused(rankings: number[][]): Ranked[] {
  const scores = new Map<number, number>()
  for (const ranking of rankings)
    for (const [place, id] of ranking.entries())
      scores.set(id, (scores.get(id) ?? 0) + FUSION_K / (FUSION_K + place) / rankings.length)
  return [...scores].sort((a, b) => b[1] - a[1])
}

function ranked(index: Index, targets: string, { query, limit, meaning }: Question): Ranked[] | undefined {
  if (!meaning) return byWords(index, targets, query, limit)
  const depth = Math.max(limit, FUSED)
  const near = nearest(index, targets, meaning.model, meaning.vector)
  return near && fused([byWords(index, targets, query, depth).map(([id]) => id), near.slice(0, depth)]).slice(0, limit)
}

function linesHolding(index: Index, { targets, query, mostLines }: Question): Line[] {
  const [wanted, lines] = [query.toLowerCase(), [] as Line[]]
  const texts = index.prepare<[string], Omit<Line, 'line'>>(
    'SELECT target, page, heading, text FROM texts JOIN documents ON id = document WHERE target = ? ORDER BY texts.rowid',
  )
  for (const target of mostLines > 0 ? targets : []) {
    for (const { text, ...place } of texts.all(target).filter(({ text }) => text.toLowerCase().includes(wanted))) {
      for (const [number, line] of text.split('\n').entries()) {
        const at = line.toLowerCase().indexOf(wanted)
        if (at < 0) continue
        const shown = clipped(line.slice(Math.max(0, at - 100)).trim(), LONGEST_LINE).toWellFormed()
        if (lines.push({ ...place, line: number + 1, text: shown }) === mostLines) return lines
      }
    }
  }
  return lines
}

function findIn(index: Index, question: Question): Found | undefined {
  const targets = JSON.stringify(question.targets)
  const documents = index
    .prepare<object, Omit<Remark, 'notes'> & { notes: string }>(
      `SELECT target, fault, notes FROM documents WHERE id IN (${IN_SCOPE}) ORDER BY target`,
    )
    .all({ targets })
  const best = documents.length === question.targets.length && ranked(index, targets, question)
  if (!best) return undefined
  const passage = index.prepare<[number], Omit<Hit, 'score'>>(
    'SELECT target, page, line, text FROM passages JOIN documents ON documents.id = document WHERE passages.id = ?',
  )
  return {
    hits: best.flatMap(([id, score]) =>
      passage.all(id).map((hit) => ({ ...hit, score: Number(score.toPrecision(4)) })),
    ),
    lines: linesHolding(index, question),
    remarks: documents
      .filter(({ fault, notes }) => fault !== null || notes !== '[]')
      .map((document) => ({ ...document, notes: JSON.parse(document.notes) })),
  }
}

/** Undefined if the index lacks something, since another process has changed it or it was damaged. */
export function find(question: Question): Found | undefined {
  return withIndex(question.workspace, (index) => {
    if (question.hasChanged) forgetUnusedVectors(index)
    return index.transaction(findIn)(index, question)
  })
}
