import variant from '@jitl/quickjs-singlefile-cjs-release-sync'
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
  Scope,
} from 'quickjs-emscripten-core'
import { type Failure, messageOf, Refusal, toFailure } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { isObject, type Json, type JsonObject } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { HELPER_NAMES, HELPERS_SOURCE, Helpers } from './helpers.ts'
import { INLINE, inlineModule, loadModule, resolveImport } from './imports.ts'
import { MEMORY_BYTES, subjectOf, tooLarge, tooLong } from './limits.ts'

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } }

const PAGE_BYTES = 64 * 1024
const STACK_BYTES = 256 * 1024
const CALLER = '<caller>'

/** Runs inside the sandbox, where only text crosses the border. It is compiled for every call, so it is kept short. */
const CALLER_SOURCE = `async (request, send, compile) => {
  const { parse, stringify } = JSON
  const { module, name, boxes, globals } = parse(request)
  Object.assign(globalThis, globals)
  if (globals?.state) globalThis.state = new Proxy(globals.state, { get: (kept, name) => kept[name] ?? null })
  let helpers
  for (const name of ${JSON.stringify(HELPER_NAMES)})
    Object.defineProperty(globalThis, name, {
      get: () => (helpers ??= compile()(send))[name],
      set: (value) => Object.defineProperty(globalThis, name, { value, writable: true }),
      configurable: true,
    })
  const result = await (await import(module))[name](...boxes.map((box) => box.value))
  return stringify(result, (_, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) throw 'The result holds ' + value + ', which is not a finite number'
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
    if (value instanceof Promise) throw 'The result holds a promise. Put await before it, or Promise.all around a list of them'
    return value instanceof Set ? [...value] : value instanceof Map ? Object.fromEntries(value) : value
  }) ?? 'null'
}`

/** A function of a module, or the body of one with the names that it sees. */
export type Program =
  { module: string; name: string; values: (Json | undefined)[] } | { code: string; globals: JsonObject }
export type SandboxCall = { workspace: string; program: Program; timeLimitMs: number; barred: string[] }
/** `log` has what was written to the console, which matters most when it has failed. */
export type SandboxOutcome = { log: string[] } & ({ value: Json } | { failure: Failure; isRefusal: boolean })

/** What the function threw. */
class Thrown extends Error {}

let engine: QuickJSWASMModule | undefined

export async function callInSandbox(call: SandboxCall): Promise<SandboxOutcome> {
  const helpers = new Helpers()
  try {
    return { value: await resultOf(call, helpers), log: helpers.log }
  } catch (error) {
    return { failure: toFailure(error), isRefusal: error instanceof Refusal, log: helpers.log }
  }
}

async function resultOf(call: SandboxCall, helpers: Helpers): Promise<Json> {
  const { workspace, program, barred } = call
  // QuickJS cannot count its own memory in WebAssembly, so the limit is on all that it is given.
  engine ??= await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmMemory: new WebAssembly.Memory({ initial: 256, maximum: MEMORY_BYTES / PAGE_BYTES }) }),
  )
  const deadline = performance.now() + call.timeLimitMs
  let isLate = false
  let refusedImport: unknown

  // Each call has a runtime of its own, so that none sees what another left behind.
  const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES })
  runtime.setInterruptHandler(() => (isLate ||= performance.now() > deadline))
  const noting = (find: () => string): string => {
    try {
      return find()
    } catch (error) {
      refusedImport ??= error
      throw error
    }
  }
  runtime.setModuleLoader(
    (module) =>
      noting(() =>
        'code' in program && module === INLINE ? inlineModule(program.code) : loadModule(workspace, module),
      ),
    (importer, request) =>
      importer === CALLER ? request : noting(() => resolveImport(workspace, importer, request, barred)),
  )

  const scope = new Scope()
  scope.manage(runtime)
  try {
    const text = run(scope.manage(runtime.newContext()), scope, program, helpers)
    try {
      scope.dispose()
    } catch {
      // QuickJS cannot free a runtime whose memory grew during a call. The result stands, and a new engine is cheap.
      engine = undefined
    }
    if (Buffer.byteLength(text) <= LIMITS.outputBytes) return JSON.parse(text)
    throw new Refusal(
      `${subjectOf(program)} returned more than the ${megabytes(LIMITS.outputBytes)} that one step can give.`,
    )
  } catch (error) {
    // After a failure its memory may be full or in disorder, and a new engine is cheap.
    engine = undefined
    if (error instanceof Refusal) throw error
    if (refusedImport) throw refusedImport
    throw explained(error, call, isLate)
  }
}

function run(context: QuickJSContext, scope: Scope, program: Program, helpers: Helpers): string {
  const settled = (result: { error?: QuickJSHandle; value?: QuickJSHandle }): QuickJSHandle => {
    if (result.error) throw new Thrown('', { cause: context.dump(result.error) })
    return scope.manage(result.value ?? context.undefined)
  }
  const { values, ...request } =
    'code' in program ? { module: INLINE, name: 'default', globals: program.globals, values: [] } : program
  const given = [
    context.newString(JSON.stringify({ ...request, boxes: values.map((value) => ({ value })) })),
    context.newFunction('send', (text) => context.newString(helpers.answer(context.getString(text)))),
    context.newFunction('compile', () => context.evalCode(HELPERS_SOURCE, CALLER)),
  ].map((handle) => scope.manage(handle))
  const promise = settled(
    context.callFunction(settled(context.evalCode(CALLER_SOURCE, CALLER)), context.undefined, ...given),
  )
  const { error } = context.runtime.executePendingJobs()
  if (error) settled({ error })
  const state = context.getPromiseState(promise)
  if (state.type === 'pending')
    throw new Thrown('', { cause: `${subjectOf(program)} waits for a promise that nothing will settle` })
  return context.getString(settled(state))
}

function explained(error: unknown, { program, timeLimitMs }: SandboxCall, isLate: boolean): Error {
  const name = subjectOf(program)
  const thrown = error instanceof Thrown ? error.cause : messageOf(error)
  const { name: kind, message, stack } = isObject(thrown) ? thrown : { name: null, message: thrown, stack: null }
  const [, file, line] = /(?:\(|at )([^()\n]+\.m?[jt]s):(\d+)/i.exec(String(stack)) ?? []
  const where =
    'code' in program ? (line ? `Line ${line}: ` : '') : `${file ?? program.module}${line ? `, line ${line}` : ''}: `
  const said = typeof message === 'string' ? message : JSON.stringify(thrown)
  if (isLate) return new Refusal(`${where}${tooLong(program, timeLimitMs)}`)
  // With no memory left, even the error cannot be made.
  if (thrown === null || /out of memory|out of bounds|string too long/.test(said)) {
    return new Refusal(`${where}${tooLarge(program)}`)
  }
  if (/stack overflow|call stack size/.test(said)) return new Refusal(`${where}${name} nests its calls too deeply.`)
  const cause = clipped(`${kind && kind !== 'Error' ? `${kind}: ` : ''}${said}`, 2000).replace(/\.$/, '')
  return new Error(`${where}${cause}.${hintFor(said)}`)
}

function hintFor(message: string): string {
  if (/^Could not find export/.test(message)) return ' If it is a type, write `import type`.'
  if (/^'?(item|index)'? is not defined/.test(message)) return ' It is there only in a step or group with For each.'
  const isMissingIo = /^'?(fetch|process|require|setTimeout|setInterval|Buffer)'? is not defined/.test(message)
  return isMissingIo ? ' A function has no network, files or timers: use a script for those.' : ''
}
