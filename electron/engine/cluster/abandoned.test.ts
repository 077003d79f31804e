import { expect, test } from 'vitest'
import { copyAbandoned } from './abandoned.ts'
import { ServerlessSpace } from './testing/serverless.ts'

test('the items of a run that Temporal has forgotten are not freed on a guess', async () => {
  const { shared, app, folder } = new ServerlessSpace({})
  await expect(copyAbandoned({ folder: shared }, app.store, folder, 'r1', undefined)).rejects.toThrow(
    /r1 still holds items.*forgotten.*remove runs\/r1/,
  )
})
