import { Refusal } from '../errors.ts'
import { layOut } from '../flow/canvas/layout.ts'
import { modelOf } from '../flow/canvas/model.ts'
import { FILE_TOO_LARGE } from '../flow/check/check.ts'
import { styleOf, writeBlockPair } from '../flow/edit/write.ts'
import { LIMITS } from '../limits.ts'
import { type JsonObject, own } from '../value.ts'
import { counted, excerpt, grouped } from '../wording.ts'
import { type Draft, defined } from './draft.ts'

const NOTE = { width: 360, lineHeight: 20, padding: 48, charactersInLine: 46, gap: 48, columns: 3 }

function noteHeight(text: string): number {
  return Math.ceil(text.length / NOTE.charactersInLine) * NOTE.lineHeight + NOTE.padding
}

/** A note for each warning, in rows that grow upwards from above the steps. */
function notesFor(warnings: readonly string[], top: number): JsonObject[] {
  const notes: JsonObject[] = []
  let y = top - NOTE.gap / 2
  for (let start = 0; start < warnings.length; start += NOTE.columns) {
    const row = warnings.slice(start, start + NOTE.columns)
    const size = { width: NOTE.width, height: Math.max(...row.map(noteHeight)) }
    y -= size.height + NOTE.gap / 2
    notes.push(...row.map((text, column) => ({ text, position: { x: column * (NOTE.width + NOTE.gap / 2), y }, size })))
  }
  return notes
}

export interface WorkflowFile {
  text: string
  /** What the text says, which saves reading it back. */
  data: JsonObject
}

/** A draft's `.flow.yaml`, laid out. */
export function fileOf({ top, about, nodes, edges }: Draft, format: string, warnings: readonly string[]): WorkflowFile {
  if (nodes.length > LIMITS.steps)
    throw new Refusal(`It comes to ${counted(nodes.length, 'step')}, and the limit is ${grouped(LIMITS.steps)}.`)
  const places = layOut(modelOf({ nodes, edges }))
  const notes = notesFor(warnings, Math.min(...Object.values(places).map(({ y }) => y)))
  const data = defined({
    ...top,
    nodes: nodes.map((node) => defined({ ...node, position: own(places, String(node.id)) })),
    edges,
    notes: notes.length > 0 ? notes : undefined,
  })
  const facts = Object.entries(about).flatMap(([label, fact]) => (fact ? `${label}: ${fact}` : []))
  const comments = [`Imported from ${format}.`, ...facts].map(
    (line) => `# ${excerpt(line.replace(/\p{Cc}/gu, ' '), 2000)}`,
  )
  const style = styleOf('')
  const text = `${[...comments, ...Object.entries(data).map(([key, value]) => writeBlockPair(key, value, [], style))].join('\n')}\n`
  if (new TextEncoder().encode(text).length > LIMITS.fileBytes)
    throw new Refusal(`It comes out too large. ${FILE_TOO_LARGE}`)
  return { text, data }
}
