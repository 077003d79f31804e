import type { Problem } from '#shared/flow/check/check.ts'
import type { FieldProblem } from '../ui/Field.tsx'
import { checkNow } from './checking.ts'
import { edit, useEditor } from './editor-store.ts'

/** The check trails the text, and an older fix could undo what was typed since. So it is worked out again first. */
async function mend({ message, path }: Problem): Promise<void> {
  const { text } = useEditor.getState()
  await checkNow()
  const editor = useEditor.getState()
  const fix = editor.problems.find((now) => now.message === message && `${now.path}` === `${path}`)?.fix
  if (fix && editor.text === text && edit(fix.edits)) await checkNow()
}

/** The button that mends a problem, as one undo step. */
export function fixOf(problem: Problem): FieldProblem['fix'] {
  return problem.fix && { label: problem.fix.label, apply: () => void mend(problem) }
}
