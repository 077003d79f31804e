import { spell } from '../expr/reads.ts'
import { parseTemplate, textsIn } from '../expr/template.ts'
import { stepDefinitions } from '../steps/registry.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own } from '../value.ts'
import type { Edit } from './edit/edits.ts'
import { LINK_KEYS, STEP_KEYS, WORKFLOW_KEYS } from './keys.ts'
import type { Settings } from './setting.ts'
import { stepTypeOf } from './workflow.ts'

/** The ways to name a step, and then any other string, so that nothing inside one is taken for code. */
const MENTION =
  /(?<![\w.])steps\s*(?:\.\s*(\w+)|\[\s*(["'])([\w-]+)\2\s*\])|(["'])([\w-]+)\4(?=\s+in\s+steps\b(?!\s*[.[]))|("""|'''|"|')(?:\\[\s\S]|[^\\])*?\6/g

function inExpression(source: string, from: string, to: string): string {
  const renamed = source.replace(MENTION, (found, dotted, _quote, bracketed, quote, tested) => {
    if ((dotted ?? bracketed) === from) return spell(['steps', to])
    return tested === from ? `${quote}${to}${quote}` : found
  })
  // `has` takes only a dotted name.
  return renamed.replaceAll(`has(steps["${to}"])`, `("${to}" in steps)`)
}

function inTemplate(text: string, from: string, to: string): string {
  let [renamed, read] = ['', 0]
  try {
    for (const part of parseTemplate(text)) {
      const start = typeof part === 'string' ? read : text.indexOf(part.source, read + 2)
      const end = typeof part === 'string' ? read + part.length : text.indexOf('}}', start + part.source.length) + 2
      renamed +=
        typeof part === 'string'
          ? part
          : text.slice(read, start) + inExpression(part.source, from, to) + text.slice(start + part.source.length, end)
      read = end
    }
    return renamed
  } catch {
    // What does not parse is a problem already, and is left as it was typed.
    return text
  }
}

/** The edits that give a step a new id, in its links and in every expression that reads it. Prose is left alone. */
export function renameStep(file: JsonObject, index: number, to: string): Edit[] {
  const entriesOf = (list: Json | undefined): [number, JsonObject][] =>
    Array.isArray(list) ? [...list.entries()].filter((pair): pair is [number, JsonObject] => isObject(pair[1])) : []
  const steps = entriesOf(file.nodes)
  const from = String(steps.find(([place]) => place === index)?.[1].id)
  const edits: Edit[] = [{ type: 'set', path: ['nodes', index, 'id'], value: to }]
  // Where the id was repeated, what names it goes on meaning the other step.
  if (steps.some(([place, { id }]) => place !== index && String(id) === from)) return edits

  function rewrite(entry: JsonObject, settings: Settings, path: KeyPath): void {
    for (const [key, value] of Object.entries(entry)) {
      const evaluation = own(settings, key)?.evaluation
      for (const [inner, text] of evaluation ? textsIn(value) : []) {
        const renamed = (evaluation === 'expression' ? inExpression : inTemplate)(text, from, to)
        if (renamed !== text) edits.push({ type: 'set', path: [...path, key, ...inner], value: renamed })
      }
    }
  }

  rewrite(file, WORKFLOW_KEYS, [])
  for (const [place, entry] of steps) {
    const type = stepTypeOf(entry)
    rewrite(entry, { ...STEP_KEYS, ...(type && stepDefinitions[type].settings) }, ['nodes', place])
  }
  for (const [place, entry] of entriesOf(file.edges)) {
    rewrite(entry, LINK_KEYS, ['edges', place])
    for (const end of ['from', 'to'])
      if (String(entry[end]) === from) edits.push({ type: 'set', path: ['edges', place, end], value: to })
  }
  return edits
}
