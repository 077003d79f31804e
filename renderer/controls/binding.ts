import { useState } from 'react'
import { useShallow } from 'zustand/shallow'
import type { Cause } from '#shared/errors.ts'
import type { Problem } from '#shared/flow/check/check.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { isObject, type Json, type JsonObject, type KeyPath } from '#shared/value.ts'
import { edit, useEditor } from '../core/editor-store.ts'
import { fixOf } from '../core/fixing.ts'
import { problemsUnder } from '../core/problems.ts'
import type { FieldProblem } from '../ui/Field.tsx'
import { isNewStepSelected } from './new-step.ts'

type PlacedProblem = FieldProblem & { path: KeyPath; cause?: Cause }

export interface Binding {
  /** Left out where the value is no part of the open workflow. */
  path?: KeyPath
  value: Json | undefined
  problems: PlacedProblem[]
  set(value: Json | undefined): void
}

/** Those of a value as a whole. Its parts show their own. */
export function ownProblems(problems: PlacedProblem[], path: KeyPath): PlacedProblem[] {
  return problems.filter((problem) => problem.path.length === path.length)
}

/** The check names a key as the file spells it, and its field has a label of its own. */
function atItsField(problem: Problem, path: KeyPath): string {
  return problem.cause?.code === 'value_missing' && problem.path.length === path.length
    ? 'Fill this in.'
    : problem.message
}

/** Ties a control to one place in the file. `inGroup` takes the key above out too, once it holds nothing else. */
export function useBinding(path: KeyPath, inGroup = false): Binding {
  const value = useEditor(({ document }) => valueAt(document?.data, path))
  const found = useEditor(useShallow((editor) => problemsUnder(editor.problems, path)))
  const [isTouched, setTouched] = useState(false)
  const isAwaited = useEditor(isNewStepSelected) && value === undefined && !isTouched
  function set(next: Json | undefined): void {
    const group = inGroup ? valueAt(useEditor.getState().document?.data, path.slice(0, -1)) : undefined
    const empties = next === undefined && isObject(group) && Object.keys(group).every((key) => key === path.at(-1))
    setTouched(true)
    edit([{ type: 'set', path: empties ? path.slice(0, -1) : path, value: next }], path.join('.'))
  }
  const problems = found.map(
    (problem): PlacedProblem => ({
      path: problem.path,
      message: atItsField(problem, path),
      cause: problem.cause,
      fix: fixOf(problem),
      severity: isAwaited && problem.severity === 'error' ? 'hint' : problem.severity,
    }),
  )
  return { path, value, problems, set }
}

const NO_ENTRY = {}

/** The step, link or group that a setting belongs to. */
export function useEntry(settingPath: KeyPath): JsonObject {
  return useEditor(({ document }) => {
    const entry = valueAt(document?.data, settingPath.slice(0, -1))
    return isObject(entry) ? entry : NO_ENTRY
  })
}
