import { setTimeout } from 'node:timers/promises'
import { queryAllByLabelText, queryAllByRole, queryAllByText } from '@testing-library/dom'
import { type UserEvent, userEvent } from '@testing-library/user-event'
import { vi } from 'vitest'
import { isChipField, typeInChipField } from './chip-fields.ts'

// Testing Library's queries and events under Playwright's names, so that a test reads the same in either place.

export type Wanted = string | RegExp

export const PATIENCE = { timeout: 20_000, interval: 20 }

export const textOf = (element: Element): string => element.textContent.replace(/\s+/g, ' ').trim()

/** Unless it is to be exact, a string matches any part, in either case. */
function matching(wanted: Wanted, exact = false): (text: string) => boolean {
  if (wanted instanceof RegExp) return (text) => wanted.test(text)
  return (text) => (exact ? text.trim() === wanted : text.toLowerCase().includes(wanted.toLowerCase()))
}

/** There are no style sheets, so this is all that hides an element. */
export const isVisible = (element: Element): boolean =>
  !element.closest('[hidden], details:not([open]) > :not(summary)')

export const isEnabled = (element: Element): boolean => !element.matches(':disabled, [aria-disabled=true]')

const users = new WeakMap<Document, UserEvent>()
function userOf(document: Document): UserEvent {
  if (!users.has(document)) users.set(document, userEvent.setup({ document }))
  return users.get(document)
}

export class Keyboard {
  readonly #document: () => Document

  constructor(document: () => Document) {
    this.#document = document
  }

  /** Such as `Enter` or `Control+Shift+z`. */
  press(keys: string): Promise<void> {
    const held = keys.split('+')
    const strokes = [...held.map((key) => `{${key}>}`), ...held.toReversed().map((key) => `{/${key}}`)]
    return userOf(this.#document()).keyboard(strokes.join(''))
  }

  type(text: string): Promise<void> {
    return userOf(this.#document()).keyboard(text.replace(/[{[]/g, '$&$&').replaceAll('\n', '{Enter}'))
  }
}

/** Says how to find elements, and looks again at each use. An action waits for exactly one that a person could use. */
export class Locator {
  readonly description: string
  readonly elements: () => HTMLElement[]

  constructor(description: string, elements: () => HTMLElement[]) {
    this.description = description
    this.elements = elements
  }

  #within(what: string, query: (parent: HTMLElement) => HTMLElement[]): Locator {
    return new Locator(`${this.description} › ${what}`, () => [...new Set(this.elements().flatMap(query))])
  }

  getByRole(
    role: string,
    { name, exact, ...states }: { name?: Wanted; exact?: boolean; level?: number } = {},
  ): Locator {
    const options = { ...states, name: name && matching(name, exact), hidden: true }
    return this.#within(name ? `${role} "${name}"` : role, (parent) =>
      queryAllByRole(parent, role, options).filter((found) => isVisible(found) && !found.closest('[aria-hidden=true]')),
    )
  }

  getByLabel(label: Wanted, { exact = false } = {}): Locator {
    return this.#within(`label "${label}"`, (parent) => queryAllByLabelText(parent, matching(label, exact)))
  }

  getByText(text: Wanted, { exact = false } = {}): Locator {
    return this.#within(`text "${text}"`, (parent) => queryAllByText(parent, matching(text, exact)))
  }

  locator(selector: string): Locator {
    return this.#within(selector, (parent) => [...parent.querySelectorAll<HTMLElement>(selector)])
  }

  filter({ hasText }: { hasText: Wanted }): Locator {
    return this.#within(`with "${hasText}"`, (found) => (matching(hasText)(textOf(found)) ? [found] : []))
  }

  nth(index: number): Locator {
    return new Locator(`${this.description} › ${index}`, () => [this.elements().at(index)].filter(Boolean))
  }

  first(): Locator {
    return this.nth(0)
  }

  last(): Locator {
    return this.nth(-1)
  }

  /** The one element that is there now. */
  element(): HTMLElement {
    const found = this.elements()
    if (found.length !== 1) throw new Error(`${this.description}: found ${found.length}, and needs 1.`)
    return found[0]
  }

  async #act(action: (user: UserEvent, element: HTMLElement) => unknown, isReady = (_: HTMLElement) => true) {
    const element = await vi.waitFor(() => {
      const found = this.element()
      if (isVisible(found) && isEnabled(found) && isReady(found)) return found
      throw new Error(`${this.description} is not ready for use: ${found.outerHTML}`)
    }, PATIENCE)
    // With no pause, so that the element is not replaced between being found and being used.
    await action(userOf(element.ownerDocument).setup({ delay: null }), element)
    await setTimeout()
  }

  click({ button = 'left' } = {}): Promise<void> {
    const keys = button === 'right' ? '[MouseRight]' : '[MouseLeft]'
    // Away from the corner, where every element seems to be, and the panes' separators would take the click.
    return this.#act((user, target) => user.pointer({ keys, target, coords: { clientX: 400, clientY: 300 } }))
  }

  /** Puts the text in place of what the field holds, in one edit. */
  fill(text: string): Promise<void> {
    const replace = (user: UserEvent, field: HTMLInputElement): unknown => {
      field.focus()
      if (isChipField(field)) return typeInChipField(field, text, true)
      field.select()
      return text ? user.paste(text) : user.clear(field)
    }
    return this.#act(replace, (field) => !field.hasAttribute('readonly'))
  }

  press(keys: string): Promise<void> {
    return this.#act((_, element) => {
      element.focus()
      return new Keyboard(() => element.ownerDocument).press(keys)
    })
  }

  pressSequentially(text: string): Promise<void> {
    return this.#act((_, element) => {
      element.focus()
      return new Keyboard(() => element.ownerDocument).type(text)
    })
  }

  /** By its text or its value. */
  selectOption(wanted: string): Promise<void> {
    const optionOf = ({ options }) => [...options].find(({ text, value }) => [text, value].includes(wanted))
    return this.#act((user, select) => user.selectOptions(select, optionOf(select)), optionOf)
  }
}
