import { tidyPath } from '../permissions/effects.ts'
import { whole } from '../schema/schemas.ts'
import { number, required, templatedText } from '../schema/setting.ts'
import { listOf, NUMBER, orNull, recordOf, STRING } from '../schema/shape.ts'
import { defineStep, none } from './definition.ts'

export const USUAL_HITS = 5
export const PASSAGE = { path: STRING, page: orNull(NUMBER), text: STRING, score: NUMBER }
export const NO_MATCH = 'No passage matches.'

export const search = defineStep({
  label: 'Search documents',
  description: 'Finds the passages of your documents that best answer a question, each with the page to cite.',
  keywords: 'find ask rag retrieve knowledge index embeddings semantic pdf',
  composerHint:
    'Its data is [{path, page, text, score}], best first. Its text has each passage under a Markdown link to its page, which a model step can be told to cite.',
  group: 'Files',
  icon: 'FileSearch',
  idPrefix: 'search',
  settings: {
    path: required(
      templatedText(
        { label: 'Documents', help: 'A folder, or a glob such as contracts/**/*.pdf.', placeholder: 'documents/**' },
        'code',
      ),
    ),
    query: templatedText({ label: 'Question', placeholder: 'The step’s input' }, 'prose'),
    limit: number(
      { label: 'Passages', help: 'How many to give at most.', placeholder: `${USUAL_HITS}` },
      whole(1, 1000),
    ),
  },
  summary: ({ path }) => path,
  input: 'reads',
  ignoresInput: ({ query }) => query !== undefined,
  output: 'new',
  touches: 'world',
  changes: none,
  sourceFiles: none,
  effects: ({ path }) => (path ? [{ kind: 'read', target: searchedBy(path) }] : []),
  dataShape: () => listOf(recordOf(PASSAGE)),
})

/** A path with no wildcard and no extension is taken for a folder, which stands for all that is in it. */
function searchedBy(path: string): string {
  const tidy = tidyPath(path)
  return /[*?[{]|\.\w+$/.test(tidy) ? tidy : tidyPath(`${tidy || '.'}/**`)
}
