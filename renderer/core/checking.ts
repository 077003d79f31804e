import type { FlowDocument } from '#shared/flow/edit/document.ts'
import { isObject, isSame, type Json } from '#shared/value.ts'
import type { Analysis, AnalysisRequest } from './analysis.ts'
import { coalesced } from './api.ts'
import { useEditor } from './editor-store.ts'

const PAUSE_MS = 200

let worker: Worker | undefined
const awaiting = new Set<(error: Error) => void>()

function startWorker(): Worker {
  const started = new Worker(new URL('./analysis.worker.ts', import.meta.url), { type: 'module' })
  started.onerror = (event) => {
    // The next question starts another.
    started.terminate()
    worker = undefined
    for (const reject of awaiting) reject(new Error(`The workflow could not be checked. ${event.message ?? ''}`.trim()))
    awaiting.clear()
  }
  return started
}

/** It takes a moment to load, so it is started before there is a question for it. */
export function ensureWorker(): Worker {
  worker ??= startWorker()
  return worker
}

/** The whole parse and the check, off the window's thread. */
export function analyseInWorker(question: AnalysisRequest): Promise<Analysis> {
  const { port1, port2 } = new MessageChannel()
  ensureWorker().postMessage(question, [port2])
  return new Promise((resolve, reject) => {
    awaiting.add(reject)
    port1.onmessage = ({ data }) => {
      port1.close()
      awaiting.delete(reject)
      resolve(data)
    }
  })
}

/** Steps and links that have not changed stay the same objects, so their cards are not drawn again. */
function keepingIdentity(next: FlowDocument, before: FlowDocument | undefined): FlowDocument {
  const keyOf = (entry: Json): string => (isObject(entry) ? `${entry.id} ${entry.from} ${entry.to}` : '')
  for (const key of ['nodes', 'edges']) {
    const [now, then] = [next.data[key], before?.data[key]]
    if (!Array.isArray(now) || !Array.isArray(then)) continue
    const known = new Map(then.map((entry) => [keyOf(entry), entry]))
    next.data[key] = now.map((entry) =>
      isSame(known.get(keyOf(entry)), entry) ? (known.get(keyOf(entry)) ?? entry) : entry,
    )
  }
  return next
}

export async function checkNow(): Promise<void> {
  const { file, text, info, layout: placed } = useEditor.getState()
  if (!file) return
  const { document, layout, problems, effects, modules } = await analyseInWorker({
    name: file.name,
    text,
    info,
    placed,
  })
  const editor = useEditor.getState()
  if (editor.file !== file || editor.text !== text) return
  const isNew = document && editor.document?.text !== text
  useEditor.setState({
    problems: isSame(problems as never, editor.problems as never) ? editor.problems : problems,
    effects,
    modules,
    parses: document !== undefined,
    ...(isNew && { document: keepingIdentity(document, editor.document) }),
    ...(Object.keys(layout).length > 0 && { layout: { ...layout, ...editor.layout } }),
  })
}

const check = coalesced(checkNow)
let timer: ReturnType<typeof setTimeout> | undefined

useEditor.subscribe((now, before) => {
  if (now.file !== before.file || (now.text === before.text && now.info === before.info)) return
  clearTimeout(timer)
  timer = setTimeout(check, PAUSE_MS)
})
