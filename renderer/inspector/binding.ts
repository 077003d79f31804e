import { useShallow } from 'zustand/shallow'
import type { Problem } from '#shared/flow/check.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own } from '#shared/value.ts'
import { problemsUnder } from '../editor/problems.ts'
import { edit, useEditor } from '../editor/store.ts'

export interface Binding {
  /** Left out where the value is no part of the open workflow. */
  path?: KeyPath
  value: Json | undefined
  problems: Problem[]
  set(value: Json | undefined): void
}

export function valueAt(data: Json | undefined, path: KeyPath): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, key) => (Array.isArray(value) ? value[Number(key)] : isObject(value) ? own(value, `${key}`) : undefined),
    data,
  )
}

/** The check names a missing key as the file spells it, and its field has a label of its own. */
function atItsField(problem: Problem, path: KeyPath): Problem {
  return problem.message === `Fill in "${path.at(-1)}".` ? { ...problem, message: 'Fill this in.' } : problem
}

/** Ties a control to one place in the file. `inGroup` takes the key above out too, once it holds nothing else. */
export function useBinding(path: KeyPath, inGroup = false): Binding {
  const value = useEditor(({ document }) => valueAt(document?.data, path))
  const problems = useEditor(useShallow((editor) => problemsUnder(editor.problems, path)))
  function set(next: Json | undefined): void {
    const group = inGroup ? valueAt(useEditor.getState().document?.data, path.slice(0, -1)) : undefined
    const empties = next === undefined && isObject(group) && Object.keys(group).every((key) => key === path.at(-1))
    edit([{ type: 'set', path: empties ? path.slice(0, -1) : path, value: next }], path.join('.'))
  }
  return { path, value, problems: problems.map((problem) => atItsField(problem, path)), set }
}

const NO_ENTRY = {}

/** The step, link or group that a setting belongs to. */
export function useEntry(settingPath: KeyPath): JsonObject {
  return useEditor(({ document }) => {
    const entry = valueAt(document?.data, settingPath.slice(0, -1))
    return isObject(entry) ? entry : NO_ENTRY
  })
}
