import { HeldModel } from '../../electron/testing/held-model.ts'
import { test as desktopTest, expect } from './desktop.ts'

export const test = desktopTest.extend<{ model: HeldModel }>({
  async model({ app: _ }, use) {
    using model = await HeldModel.start()
    await use(model)
  },
})

export { expect }
