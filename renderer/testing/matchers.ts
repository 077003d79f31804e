import { computeAccessibleDescription } from 'dom-accessibility-api'
import { expect, vi } from 'vitest'
import { isEnabled, isVisible, type Locator, PATIENCE, textOf, type Wanted } from './locator.ts'

// Playwright's assertions on a locator. Each looks again until it holds, so it must be awaited.

type Fits = (found: unknown, wanted: unknown) => boolean

const is: Fits = (found, wanted) => (wanted instanceof RegExp ? wanted.test(found) : found === wanted)
const has: Fits = (found, wanted) => (wanted instanceof RegExp ? wanted.test(found) : found.includes(wanted))

/** What is still being looked for. At the end of a test, that is an assertion which was not awaited. */
export const unsettled = new Set<{ description: string }>()

/** The last argument is what is wanted, and a list of them is held against as many elements. */
function matcher(read: (locator: Locator, ...given: unknown[]) => unknown, fits = is) {
  return async function (locator: Locator, ...given: unknown[]) {
    const wanted = given.at(-1) ?? true
    const look = (): void => {
      const found = read(locator, ...given)
      const holds = Array.isArray(wanted)
        ? found.length === wanted.length && wanted.every((one, at) => fits(found[at], one))
        : fits(found, wanted)
      if (holds !== Boolean(this.isNot)) return
      const [expected, received] = [wanted, found].map((value) => this.utils.stringify(value))
      throw new Error(`${locator.description}\nExpected: ${this.isNot ? 'not ' : ''}${expected}\nReceived: ${received}`)
    }
    const assertion = { description: locator.description }
    unsettled.add(assertion)
    try {
      await vi.waitFor(look, PATIENCE)
      return { pass: !this.isNot, message: () => '' }
    } catch ({ message }) {
      return { pass: Boolean(this.isNot), message: () => message }
    } finally {
      unsettled.delete(assertion)
    }
  }
}

const ofElement = (read: (element: HTMLInputElement, ...given: string[]) => unknown) =>
  matcher((locator, ...given) => read(locator.element(), ...given))

const textsOf = (locator: Locator, wanted: Wanted | Wanted[]): string | string[] =>
  Array.isArray(wanted) ? locator.elements().map(textOf) : textOf(locator.element())

expect.extend({
  toBeVisible: ofElement(isVisible),
  toBeHidden: matcher((locator) => !locator.elements().some(isVisible)),
  toHaveCount: matcher((locator) => locator.elements().length),
  toHaveText: matcher(textsOf),
  toContainText: matcher(textsOf, has),
  toHaveValue: ofElement(({ dataset, value }) => value ?? dataset.value),
  toHaveAttribute: ofElement((element, name) => element.getAttribute(name)),
  toHaveAccessibleDescription: ofElement((element) => computeAccessibleDescription(element)),
  toBeEnabled: ofElement(isEnabled),
  toBeDisabled: ofElement((element) => !isEnabled(element)),
  toBeChecked: ofElement((element) => element.matches(':checked, [aria-checked=true]')),
  toBeFocused: ofElement((element) => element === element.ownerDocument.activeElement),
})
