import type { DraftProblem } from '#shared/api/compose.ts'
import { textsIn } from '#shared/expr/template.ts'
import { type Checked, checkWorkflow, type Problem } from '#shared/flow/check/check.ts'
import { carryOver } from '#shared/flow/edit/carry-over.ts'
import { withValue } from '#shared/flow/edit/data.ts'
import { documentOf } from '#shared/flow/edit/document.ts'
import { respell } from '#shared/flow/edit/splice.ts'
import { parseWorkflowFile } from '#shared/flow/file/parse.ts'
import { readWorkflow, type Workflow } from '#shared/flow/file/workflow.ts'
import { outlineOf } from '#shared/flow/graph/outline.ts'
import type { Mode } from '#shared/permissions/modes.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { isObject, type JsonObject, own } from '#shared/value.ts'
import type { WorkspaceCheck } from '../workflows/checking.ts'

// From what a model wrote to a draft, and what is wrong with that.

/** The real check, of text that is in no file. */
export async function checkText(check: WorkspaceCheck, name: string, text: string): Promise<Checked> {
  const parsed = parseWorkflowFile(text)
  if (isObject(parsed.data)) await check.readNamed(outlineOf(readWorkflow(parsed.data, () => undefined).workflow))
  return checkWorkflow(name, parsed, check.info)
}

/** Lines are named only where nothing else tells the place, since the draft's are not always the model's. */
export function draftProblem({ step, path, line, message }: Problem): DraftProblem {
  if (path.length === 0) return { step, message: `Line ${line}: ${message}` }
  const where = path[0] === 'edges' && step ? 'In a link from it: ' : ''
  const within = path.length > 3 ? ` (at ${path.slice(2).join('.')})` : ''
  return { step, message: `${where}${message}${within}` }
}

/**
 * Puts what the model wrote in the place of `before`. The permission mode is never the model's to choose: it stays
 * what it was, or is `mode` in a new workflow. Text that does not parse is left for the check to explain.
 */
export function draftText(written: string, before: string | undefined, mode: Mode | undefined): string {
  const parsed = parseWorkflowFile(written)
  const rewrite = documentOf(written, parsed)?.data
  if (!rewrite) return written
  const old = before === undefined ? undefined : documentOf(before)
  // Even a file that does not parse must not lose a strict mode.
  const had = old ? old.data.mode : /^\uFEFF?["']?mode["']?[ \t]*:\s*["']?([\w-]+)/m.exec(before ?? '')?.[1]
  const kept = before === undefined && mode !== 'auto' ? mode : had
  const wanted = withValue(rewrite, ['mode'], kept) as JsonObject
  return old ? carryOver(old, wanted) : respell({ text: written, parsed }, rewrite, wanted, parseWorkflowFile).text
}

const STAND_IN =
  /\b(?:TODO|TBD|CHANGE_?ME|REPLACE_?ME|YOUR_[A-Z_]+)\b|<(?:[Yy]our|[Ii]nsert)[ _-][\w -]+>|^<[\w -]+>$|\bexample\.(?:com|org|net)\b/g

/** Values that the model made up where it had none. `given` is all that the user wrote. */
export function standIns({ nodes }: Workflow, given: string): DraftProblem[] {
  return nodes.flatMap(({ id, type, settings }) =>
    [...textsIn(settings)].flatMap(([[key], text]) => {
      // Instructions may well speak of a TODO list.
      if (['prose', 'form'].includes(own(stepDefinitions[type].settings, String(key))?.control ?? '')) return []
      const word = text.match(STAND_IN)?.find((found) => !given.toLowerCase().includes(found.toLowerCase()))
      const message = `"${key}" holds the stand-in ${word}. Declare the value in "inputs", and read it from there.`
      return word ? [{ step: id, message }] : []
    }),
  )
}
