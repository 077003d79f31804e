import type { FlowDocument } from '#shared/flow/edit/document.ts'
import { isObject, isSame, type Json } from '#shared/value.ts'
import type { Analysis } from './analysis.ts'
import { analyseInWorker } from './analysis-client.ts'
import { coalesced } from './api.ts'
import { type OpenFile, useEditor } from './editor-store.ts'
import { useHalfTyped } from './half-typed.ts'

const PAUSE_MS = 200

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
  if (file) takeAnalysis(file, text, await analyseInWorker({ name: file.name, text, info, placed }))
}

/** Unless the editor has moved on from that text. */
export function takeAnalysis(file: OpenFile, text: string, analysis: Analysis): void {
  const { document, layout, problems, effects, named } = analysis
  const editor = useEditor.getState()
  if (editor.file !== file || editor.text !== text) return
  const isNew = document && editor.document?.text !== text
  useEditor.setState({
    problems: isSame(problems as never, editor.problems as never) ? editor.problems : problems,
    effects,
    named,
    parses: document !== undefined,
    ...(isNew && { document: keepingIdentity(document, editor.document) }),
    ...(Object.keys(layout).some((key) => !Object.hasOwn(editor.layout, key)) && {
      layout: { ...layout, ...editor.layout },
    }),
  })
}

/** The check that follows typing holds nothing against an expression that is half typed. The one before a run does. */
const check = coalesced(async () => {
  const { file, text, info, layout: placed } = useEditor.getState()
  if (!file) return
  const analysis = await analyseInWorker({ name: file.name, text, info, placed })
  const { path } = useHalfTyped.getState()
  const before = new Set(useEditor.getState().problems.map(({ message }) => message))
  // Nor against the other settings, where it only follows from that one.
  const problems = path
    ? analysis.problems.filter(
        (problem) => before.has(problem.message) && path.some((key, depth) => problem.path[depth] !== key),
      )
    : analysis.problems
  takeAnalysis(file, text, { ...analysis, problems })
})
let timer: ReturnType<typeof setTimeout> | undefined

function checkSoon(): void {
  clearTimeout(timer)
  timer = setTimeout(check, PAUSE_MS)
}

useHalfTyped.subscribe(checkSoon)
useEditor.subscribe((now, before) => {
  if (now.file === before.file && (now.text !== before.text || now.info !== before.info)) checkSoon()
})
