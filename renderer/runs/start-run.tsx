import { workflowIn } from '#shared/assist/site.ts'
import { blockingErrors } from '#shared/debug/blocking-errors.ts'
import { counted } from '#shared/wording.ts'
import { checkNow } from '../core/checking.ts'
import { save } from '../core/editor-file.ts'
import { type OpenFile, useEditor } from '../core/editor-store.ts'
import { usePreferences } from '../core/preferences.ts'
import { problemText, showProblem } from '../core/problems.ts'
import { showRun } from '../core/selected-run.ts'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { toast } from '../ui/toasts.tsx'
import { offerToSave } from './SaveOffer.tsx'

// What comes before and after every start of a run from the window.

/** The open workflow if it can run, or can as far as the step `until`. Otherwise its first error is shown. */
export async function readyToRun(until?: string): Promise<OpenFile | undefined> {
  const asked = useEditor.getState().file
  // Before the check, since those edits may be what mends a call.
  if (!asked || (await offerToSave(asked)) === 'cancelled') return undefined
  await checkNow()
  const { file, problems, document } = useEditor.getState()
  if (file !== asked) return undefined
  const errors = blockingErrors(problems, workflowIn(document?.data ?? {}), until)
  if (!errors[0]) return file
  showProblem(errors[0])
  toast({
    title: `Mend ${counted(errors.length, 'problem')} to run this`,
    message: problemText(errors[0]),
    icon: <StatusGlyph status="failed" />,
  })
  return undefined
}

/** What runs is the file, so a workflow that is open is saved. */
export async function saveFirst(name: string | undefined): Promise<void> {
  const isOpen = name !== undefined && useEditor.getState().file?.name === name
  if (isOpen && !(await save())) throw new Error('The file has changed on disk. Compare the two versions first.')
}

export function showNewRun(run: string): void {
  showRun(run)
  usePreferences.setState({ isRunPanelFolded: false })
}
