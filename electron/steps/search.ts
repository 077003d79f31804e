import { citationLink } from '#shared/citations.ts'
import { Refusal } from '#shared/errors.ts'
import { withFileNames } from '#shared/files/record.ts'
import { NO_MATCH, USUAL_HITS } from '#shared/steps/search.ts'
import { listed } from '#shared/wording.ts'
import type { Hit } from '../connectors/search/finding.ts'
import type { Executor } from './executor.ts'

/** Each passage under the link that cites it. */
export function passagesText(hits: readonly Hit[]): string {
  return hits.map(({ target: path, page, line, text }) => `${citationLink({ path, page, line })}\n${text}`).join('\n\n')
}

export function unreadText(unread: readonly string[]): string {
  return unread.length > 0 ? `(These could not be read, and were not searched: ${listed(unread)}.)` : ''
}

export const search: Executor<'search'> = async (context, { path, query: given, limit = USUAL_HITS }) => {
  const query = withFileNames(given ?? context.input.text).trim()
  if (query === '') throw new Refusal('There is nothing to search for. Give the step a "query", or an input.')
  const { searchDocuments } = await import('./searching.ts')
  return context.record('search', async () => {
    const { hits, unread, searched } = await searchDocuments(context, { path, query, limit, mostLines: 0 })
    // An empty result would pass for "the documents do not say".
    if (searched === 0 && unread.length > 0)
      throw new Refusal(`No document of ${path} could be read: ${listed(unread)}.`)
    if (searched === 0) context.note('empty', 'warning', `There is no document to search in ${path}.`)
    const none = searched === 0 ? `There is no document in ${path}.` : NO_MATCH
    return {
      text: `${passagesText(hits) || none}\n\n${unreadText(unread)}`.trim(),
      data: hits.map(({ target, page, text, score }) => ({ path: target, page, text, score })),
    }
  })
}
