import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { setImmediate as yieldTurn } from 'node:timers/promises'
import { escapePath } from 'tinyglobby'
import { messageOf, Refusal, StepwellError, toFailure } from '#shared/errors.ts'
import { tidyPath } from '#shared/permissions/effects.ts'
import type { StepContext } from '#shared/run/context.ts'
import { counted, excerpt, grouped, listed } from '#shared/wording.ts'
import { Embedder, MOST_EMBEDDED } from '../agents/embeddings.ts'
import { capsFor } from '../connectors/documents/caps.ts'
import { inChild } from '../connectors/processes/pool.ts'
import { ruleAgainst } from '../connectors/read-rules.ts'
import { withFileLock } from '../connectors/saving/lock.ts'
import type { Found, Question } from '../connectors/search/finding.ts'
import type { Listed } from '../connectors/search/listing.ts'
import { isFolder } from '../workspace/paths.ts'

// What the step and the agents' tool share. All work on the index is done in child processes.

/** One of the pool's processes is left to other steps. */
const READERS = Math.min(3, availableParallelism())
const MOST_ROUNDS = 3
const PERMITS_IN_A_TURN = 500
const MOST_NOTED = 20
const LONGEST_EMBEDDED_QUERY = 1500

export type Search = { path: string; query: string; limit: number; mostLines: number }
/** `unread` names the documents that could not be read, and `searched` counts the others. */
export type Results = Pick<Found, 'hits' | 'lines'> & { unread: string[]; searched: number }

/** While one search reads a document or embeds passages, any other waits, in any process, and then finds it done. */
function inTurn<T>({ signal }: StepContext, key: string, work: () => Promise<T>): Promise<T> {
  return withFileLock(key, () => signal.aborted, work, 'search-locks').finally(() => signal.throwIfAborted())
}

/** The rules are asked about each file at each search, whatever the index holds. */
async function permitted(context: StepContext, files: Listed[], glob: string): Promise<Listed[]> {
  const { ask } = context.rules()
  // A person who has said yes to the whole glob is not asked again for each of its files.
  const isApproved = ruleAgainst(ask, { file: glob, target: glob }) !== undefined
  const allowed: Listed[] = []
  for (const [place, file] of files.entries()) {
    if (place % PERMITS_IN_A_TURN === PERMITS_IN_A_TURN - 1) await yieldTurn()
    try {
      if (!isApproved || file.via || ruleAgainst(ask, file) === undefined)
        await context.permit({ kind: 'read', target: file.target, via: file.via })
      allowed.push(file)
    } catch (error) {
      if (!(error instanceof Error) || toFailure(error).code !== 'permission_refused') throw error
    }
  }
  return allowed
}

/** Gives how many it read itself. */
async function readAll(context: StepContext, stale: Listed[]): Promise<number> {
  const { workspace, signal } = context
  const waiting = stale.toReversed()
  let [done, read] = [0, 0]
  async function index(document: Listed): Promise<boolean> {
    return inChild('index', { workspace, document }, signal, capsFor(document.target, 'read')).catch((error) => {
      signal.throwIfAborted()
      // A reader's own failure is kept in the index. This one is the index's, or else the end of the process.
      if (error instanceof StepwellError && !(error instanceof Refusal)) throw error
      const fault = error instanceof Refusal ? error.message : `${document.target} cannot be read. ${messageOf(error)}`
      return inChild('index', { workspace, document, fault }, signal)
    })
  }
  async function work(): Promise<void> {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      context.showProgress(`Read ${grouped(done)} of ${counted(stale.length, 'document')}`)
      const document = next
      if (await inTurn(context, document.file, () => index(document))) read += 1
      done += 1
    }
  }
  await Promise.all(Array.from({ length: READERS }, work)).finally(() => waiting.splice(0))
  return read
}

/** Embeds the question, and the passages that have no vector yet. */
async function meaningOf(
  context: StepContext,
  { embedder, reference }: { embedder: Embedder; reference: string },
  targets: string[],
  query: string,
): Promise<Question['meaning']> {
  const { workspace, signal } = context
  const asked = Buffer.from(query).subarray(0, LONGEST_EMBEDDED_QUERY).toString()
  const [vector = []] = await embedder.embed([asked], `The question: ${excerpt(query, 200)}`)
  // A local server answers to any name with the model that it has loaded.
  const model = `${reference} ${vector.length}`
  async function embedSome(): Promise<boolean> {
    const { next, count } = await inChild('unembedded', { workspace, targets, model, most: MOST_EMBEDDED }, signal)
    if (next.length === 0) return false
    context.showProgress(`${counted(count, 'passage')} to embed`)
    const about = `${counted(next.length, 'passage')} of ${listed([...new Set(next.map(({ target }) => target))])}`
    const texts = next.map(({ text }) => text)
    await embedder.embed(texts, about, async (made) => {
      if (made[0]?.length !== vector.length)
        throw new StepwellError(
          `${reference} gave vectors of different sizes. Check which model its server has loaded.`,
        )
      const vectors = next.map(({ hash }, at): [string, number[]] => [hash, made[at] ?? []])
      await inChild('storeVectors', { workspace, model, vectors }, new AbortController().signal)
    })
    return count > next.length
  }
  context.showProgress('Embedding the passages')
  while (await inTurn(context, `${workspace} ${model}`, embedSome));
  return { model, vector }
}

/** All that was left out goes on the receipt, and so does how the documents that were found were read. */
function noteRemarks(context: StepContext, { remarks, hits }: Found): void {
  const warned = remarks.flatMap(({ target, fault, notes }) => {
    const doubts = notes.filter(({ kind }) => kind === 'warning').map(({ message }) => message)
    return fault || doubts.length > 0 ? { target, message: fault ? `Not searched: ${fault}` : doubts.join(' ') } : []
  })
  for (const { target, message } of warned.slice(0, MOST_NOTED)) context.note(`unread:${target}`, 'warning', message)
  const others = warned.slice(MOST_NOTED).map(({ target }) => target)
  if (others.length > 0) context.note('unread', 'warning', `Not searched, or only in part: ${listed(others)}.`)
  for (const { target, notes } of remarks.filter(({ target }) => hits.some((hit) => hit.target === target))) {
    const notices = notes.filter(({ kind }) => kind === 'notice').map(({ message }) => message)
    if (notices.length > 0) context.note(`read:${target}`, 'notice', notices.join(' '))
  }
}

/** Brings the index up to date for a glob or a folder, and searches it. */
export async function searchDocuments(context: StepContext, { path, query, ...sizes }: Search): Promise<Results> {
  const { workspace, signal } = context
  const folder = path.trim() !== '' && isFolder(resolve(workspace, tidyPath(path.trim())))
  const glob = tidyPath(folder ? `${path.trim()}/**` : path)
  const pattern = folder ? `${escapePath(tidyPath(path.trim())) || '.'}/**` : path
  await context.permit({ kind: 'read', target: glob })
  const reference = context.settings().embedding_model
  const embedding = reference && { reference, embedder: new Embedder(context, reference) }
  try {
    for (let round = 1; round <= MOST_ROUNDS; round++) {
      const listing = await inChild('listDocuments', { workspace, pattern, deny: context.rules().deny }, signal)
      const files = await permitted(context, listing.files, glob)
      const stale = files.filter(({ isStale }) => isStale)
      const read = await readAll(context, stale)
      if (read > 0) context.note(`indexed:${round}`, 'notice', `Read ${counted(read, 'document')} into the index.`)
      const targets = files.map(({ target }) => target)
      const meaning = embedding && files.length > 0 ? await meaningOf(context, embedding, targets, query) : undefined
      const hasChanged = listing.hasDeleted || stale.length > 0
      const found = await inChild('find', { workspace, targets, query, ...sizes, meaning, hasChanged }, signal)
      if (!found) continue

      const barred = listing.denied + listing.files.length - files.length
      if (barred > 0)
        context.note('barred', 'notice', `The read rules keep ${counted(barred, 'file')} out of the search.`)
      const remarks = [...listing.unlisted, ...found.remarks]
      noteRemarks(context, { ...found, remarks })
      const unread = remarks.flatMap(({ target, fault }) => (fault ? target : []))
      return {
        hits: found.hits,
        lines: found.lines,
        unread,
        searched: files.length + listing.unlisted.length - unread.length,
      }
    }
  } finally {
    context.showProgress('')
  }
  throw new StepwellError(`The documents of ${path} kept changing during the search. Try again.`)
}
