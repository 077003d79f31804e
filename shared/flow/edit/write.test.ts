import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { styleOf, writeFlow } from './write.ts'

test('a text is spelled as the YAML library spells it', async () => {
  const unit = fc.constantFrom(...'ae_1./-: #,{}[]"\'\\é', '{{', 'null', 'True', 'FALSE', 'https://')
  const options = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true }
  const texts = fc.string({ unit, maxLength: 5 }).filter((text) => !/^(---|\.\.\.)/.test(text))
  await fc.assert(
    fc.property(texts, (text) => {
      expect(`${writeFlow([text], styleOf(''))}\n`).toBe(stringify([text], { ...options, collectionStyle: 'flow' }))
    }),
    { seed: 9, numRuns: 3000 },
  )
})
