import variant from '@jitl/quickjs-singlefile-cjs-release-sync'
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
  Scope,
} from 'quickjs-emscripten-core'
import { messageOf, Refusal } from '#shared/errors.ts'
import { LIMITS, megabytes } from '#shared/limits.ts'
import { isObject, type Json } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { loadModule, resolveImport } from './imports.ts'

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer } }

const MEMORY_BYTES = 256 * 1024 * 1024
const PAGE_BYTES = 64 * 1024
const STACK_BYTES = 256 * 1024
const CALLER = '<caller>'

/** Runs inside the sandbox, where only text crosses the border. */
const CALLER_SOURCE = `
  globalThis.console = new Proxy({}, { get: () => () => {} })
  const { parse, stringify } = JSON
  const plain = (_, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) throw 'The result holds ' + value + ', which is not a finite number'
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
    return value instanceof Set ? [...value] : value instanceof Map ? Object.fromEntries(value) : value
  }
  export default async (request) => {
    const { module, name, boxes } = parse(request)
    const result = await (await import(module))[name](...boxes.map((box) => box.value))
    return stringify(result, plain) ?? 'null'
  }
`

export type SandboxCall = {
  workspace: string
  module: string
  name: string
  values: (Json | undefined)[]
  timeLimitMs: number
  tooLong: string
  barred: string[]
}

/** What the function threw. */
class Thrown extends Error {}

let engine: QuickJSWASMModule | undefined

export async function callInSandbox(call: SandboxCall): Promise<Json> {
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
    (module) => noting(() => loadModule(call.workspace, module)),
    (importer, request) =>
      importer === CALLER ? request : noting(() => resolveImport(call.workspace, importer, request, call.barred)),
  )

  const scope = new Scope()
  scope.manage(runtime)
  try {
    const text = run(scope.manage(runtime.newContext()), scope, call)
    try {
      scope.dispose()
    } catch {
      // QuickJS cannot free a runtime whose memory grew during a call. The result stands, and a new engine is cheap.
      engine = undefined
    }
    if (Buffer.byteLength(text) <= LIMITS.outputBytes) return JSON.parse(text)
    throw new Refusal(`${call.name} returned more than the ${megabytes(LIMITS.outputBytes)} that one step can give.`)
  } catch (error) {
    // After a failure its memory may be full or in disorder, and a new engine is cheap.
    engine = undefined
    if (error instanceof Refusal) throw error
    if (refusedImport) throw refusedImport
    throw explained(error, call, isLate)
  }
}

function run(context: QuickJSContext, scope: Scope, { module, name, values }: SandboxCall): string {
  const settled = (result: { error?: QuickJSHandle; value?: QuickJSHandle }): QuickJSHandle => {
    if (result.error) throw new Thrown('', { cause: context.dump(result.error) })
    return scope.manage(result.value ?? context.undefined)
  }
  const caller = settled(context.evalCode(CALLER_SOURCE, CALLER, { type: 'module' }))
  const request = scope.manage(
    context.newString(JSON.stringify({ module, name, boxes: values.map((value) => ({ value })) })),
  )
  const promise = settled(
    context.callFunction(scope.manage(context.getProp(caller, 'default')), context.undefined, request),
  )
  const { error } = context.runtime.executePendingJobs()
  if (error) settled({ error })
  const state = context.getPromiseState(promise)
  if (state.type === 'pending') throw new Thrown('', { cause: `${name} waits for a promise that nothing will settle` })
  return context.getString(settled(state))
}

function explained(error: unknown, { module, name, tooLong }: SandboxCall, isLate: boolean): Error {
  const thrown = error instanceof Thrown ? error.cause : messageOf(error)
  const { name: kind, message, stack } = isObject(thrown) ? thrown : { name: null, message: thrown, stack: null }
  const [, file = module, line] = /(?:\(|at )([^()\n]+\.m?[jt]s):(\d+)/i.exec(String(stack)) ?? []
  const where = `${file}${line ? `, line ${line}` : ''}`
  const said = typeof message === 'string' ? message : JSON.stringify(thrown)
  if (isLate) return new Refusal(`${where}: ${tooLong}`)
  // With no memory left, even the error cannot be made.
  if (thrown === null || /out of memory|out of bounds|string too long/.test(said)) {
    return new Refusal(`${where}: ${name} passed the limit of ${megabytes(MEMORY_BYTES)} of memory for one function.`)
  }
  if (/stack overflow|call stack size/.test(said)) return new Refusal(`${where}: ${name} nests its calls too deeply.`)
  const cause = clipped(`${kind && kind !== 'Error' ? `${kind}: ` : ''}${said}`, 2000).replace(/\.$/, '')
  return new Error(`${where}: ${cause}.${hintFor(said)}`)
}

function hintFor(message: string): string {
  if (/^Could not find export/.test(message)) return ' If it is a type, write `import type`.'
  const isMissingIo = /^'?(fetch|process|require|setTimeout|setInterval|Buffer)'? is not defined/.test(message)
  return isMissingIo ? ' A function has no network, files or timers: use a script for those.' : ''
}
