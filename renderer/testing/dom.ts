import fs from 'node:fs'
import path from 'node:path'
import { format } from 'node:util'
import vm from 'node:vm'
import { moveMessagePortToContext, receiveMessageOnPort } from 'node:worker_threads'
import { type DOMWindow, JSDOM, VirtualConsole } from 'jsdom'
import { inject } from 'vitest'
import type { Bridge, ChangeEvent } from '#shared/api.ts'
import { standInForEditing } from './chip-fields.ts'

// A page of jsdom that runs the window's script, with what jsdom lacks of a browser.

const bundled = (file: string): string => fs.readFileSync(path.join(inject('windowFolder'), file), 'utf8')
const script = new vm.Script(bundled('window.js'), { filename: 'window.js' })

/** What went wrong in any page since this was last emptied. */
export const faults: string[] = []

function noteFault(fault: string): void {
  // jsdom does not know this element, which Chromium does.
  if (!fault.startsWith('The tag <search> is unrecognized')) faults.push(fault)
}

// Nothing is laid out: every element is this large, so that lists have room for their rows.
const [WIDTH, HEIGHT] = [1280, 800]
const SIZES = { offsetWidth: WIDTH, clientWidth: WIDTH, offsetHeight: HEIGHT, clientHeight: HEIGHT }

function standInForLayout(window: DOMWindow): void {
  for (const [name, value] of Object.entries(SIZES))
    Object.defineProperty(window.HTMLElement.prototype, name, { value })
  Object.assign(window.Element.prototype, {
    scrollIntoView() {},
    scrollTo() {},
    // The canvas zooms by its size. Were a pane's separator as large, it would take every click.
    getBoundingClientRect() {
      return this.closest('.canvas') ? new window.DOMRect(0, 0, WIDTH, HEIGHT) : new window.DOMRect()
    },
  })
  // With no style sheets there is nothing to work out, and jsdom's trying is most of what a query by role costs.
  window.getComputedStyle = ({ style }) => style
  window.scrollBy = () => {}
  Object.assign(window.document, { elementFromPoint: () => null, elementsFromPoint: () => [] })
  window.ResizeObserver = class {
    observe(): void {}
    unobserve(): void {}
    disconnect(): void {}
  }
  // Nothing can be dragged, so the canvas is not told of a press that might begin a drag. It still hears the click.
  const isOnCanvas = ({ target }): boolean => target.closest('.react-flow')
  window.addEventListener('mousedown', (event) => isOnCanvas(event) && event.stopPropagation(), { capture: true })
}

/** Workers keep nothing between questions, so each is loaded once, and runs on this thread. */
const workers = new Map<string, (event: object) => void>()

function standInForWorkers(window: DOMWindow): void {
  window.Worker = class {
    readonly #file: string
    constructor({ pathname }: URL) {
      this.#file = pathname
    }
    postMessage(data: unknown, ports: unknown[]): void {
      if (!workers.has(this.#file))
        vm.compileFunction(bundled(this.#file), ['addEventListener'])((_, hear) => workers.set(this.#file, hear))
      workers.get(this.#file)({ data: structuredClone(data), ports })
    }
  }
  // Unlike Node's own, it falls silent when the page is closed.
  window.MessageChannel = class {
    port1 = { onmessage: undefined, close() {} }
    port2 = {
      postMessage: (data) => window.setTimeout(() => this.port1.onmessage({ data: window.structuredClone(data) })),
    }
  }
}

export interface LoadedPage {
  window: DOMWindow
  tell(event: ChangeEvent): void
  close(): void
}

/** Loads the window, with `call` as its way to the main process. Values are cloned both ways, as IPC does. */
export function loadPage(url: string, call: Bridge['call']): LoadedPage {
  const virtualConsole = new VirtualConsole()
    .on('log', console.log)
    .on('error', (...said) => noteFault(format(...said)))
    .on('jsdomError', (error) => noteFault(format(error.cause ?? error)))
  const options = { url, virtualConsole, runScripts: 'outside-only', pretendToBeVisual: true }
  const dom = new JSDOM('<!doctype html><div id="root"></div>', options)
  const { window } = dom
  standInForLayout(window)
  standInForWorkers(window)
  standInForEditing(window)

  // Node's own `structuredClone` would make objects that are no `instanceof` the page's classes.
  const { port1: outside, port2 } = new MessageChannel()
  const inside = moveMessagePortToContext(port2, dom.getInternalVMContext())
  window.structuredClone = (value) => {
    outside.postMessage(value)
    return receiveMessageOnPort(inside).message
  }

  const listeners = []
  const deliver = (value: unknown, hear): void => {
    const sent = structuredClone(value)
    window.setTimeout(() => hear(window.structuredClone(sent)))
  }
  window.stepwell = {
    call: (channel, input) =>
      new window.Promise((resolve) => {
        const sent = structuredClone(input)
        window.setTimeout(async () => deliver(await call(channel, sent), resolve))
      }),
    listen: (hear) => listeners.push(hear),
  } satisfies Bridge
  script.runInContext(dom.getInternalVMContext())

  return {
    window,
    tell: (event) => listeners.map((hear) => deliver(event, hear)),
    close() {
      virtualConsole.removeAllListeners().on('error', () => undefined)
      window.close()
      outside.close()
    },
  }
}
