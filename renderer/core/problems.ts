import type { Problem } from '#shared/flow/check/check.ts'
import { type KeyPath, own } from '#shared/value.ts'
import { currentModel } from './editor-model.ts'
import { select, useEditor } from './editor-store.ts'
import { usePreferences } from './preferences.ts'
import { useSelectedRun } from './selected-run.ts'

/** The problems at a place in the file, or anywhere inside it. */
export function problemsUnder(problems: readonly Problem[], path: KeyPath): Problem[] {
  return problems.filter((problem) => path.every((key, depth) => problem.path[depth] === key))
}

/** The check names an empty setting as the file spells it. On the canvas it is known by its field's label. */
export function problemText({ message, cause, path: [list, index, key] }: Problem): string {
  if (useEditor.getState().pane === 'yaml' || cause?.code !== 'value_missing') return message
  const step = list === 'nodes' ? currentModel().steps.find((found) => found.index === index) : undefined
  const label = own(step?.definition?.settings ?? {}, `${key}`)?.label
  return label ? message.replace(`"${key}"`, `“${label}”`) : message
}

export function showInYaml({ line, column }: Problem): void {
  useEditor.setState({ pane: 'yaml', reveal: { line, column } })
}

/** Takes the person to where a problem can be mended. */
export function showProblem(problem: Problem): void {
  const { pane, parses } = useEditor.getState()
  if (pane === 'yaml' || !parses) {
    showInYaml(problem)
    return
  }
  const [list, index] = problem.path
  const { steps, links } = currentModel()
  const step = list === 'nodes' ? steps.find((found) => found.index === index) : undefined
  const link = list === 'edges' ? links.find((found) => found.index === index) : undefined
  if (index !== undefined && (list === 'nodes' || list === 'edges') && !step && !link) showInYaml(problem)
  select({ steps: step ? [step.key] : [], links: link ? [link.key] : [] })
  if (step ?? link) useEditor.setState({ revealStep: { key: step?.key ?? link?.from ?? '' } })
  usePreferences.setState({ isInspectorOpen: true })
  useSelectedRun.setState({ inspects: 'settings' })
}
