import { choice } from '../schema/setting.ts'
import { defineStep, none } from './definition.ts'
import { checkReading, READ_SETTINGS, READINGS, READINGS_HINT, shapeOfReading } from './reading.ts'

export const parse = defineStep({
  label: 'Parse',
  description: 'Reads its input, a text or a file: a page, a feed, XML, a mail, a PDF, Word, Excel, or a scan by OCR.',
  keywords: 'scrape html markdown css selector rss atom article unzip attachments picture photo convert csv json',
  composerHint: READINGS_HINT,
  group: 'Files',
  icon: 'FileScan',
  idPrefix: 'parse',
  settings: { as: choice({ label: 'Read as', placeholder: 'By its kind' }, READINGS), ...READ_SETTINGS },
  summary: ({ as, each }) => each ?? READINGS.find(({ value }) => value === as)?.label ?? 'By its kind',
  input: 'reads',
  readsDocuments: true,
  output: 'new',
  // It opens and makes files, whose bytes a test does not have.
  touches: 'world',
  effects: none,
  changes: none,
  sourceFiles: none,
  dataShape: shapeOfReading,
  check: (settings, { complain }) => checkReading(settings, complain),
})
