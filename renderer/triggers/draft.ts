import { withFrontValue } from '#shared/agents/editing.ts'
import { readFrontMatter } from '#shared/agents/files.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { readTriggerFile, type TriggerFile } from '#shared/triggers/file.ts'
import type { TriggerKind } from '#shared/triggers/registry.ts'
import { isObject, type Json, type JsonObject } from '#shared/value.ts'
import type { Binding } from '../controls/binding.ts'
import { toastError } from '../ui/toasts.tsx'

/** A trigger's file while a dialog changes it. The fields edit its text, so comments and other keys stay. */
export interface TriggerDraft {
  text: string
  file: TriggerFile
  /** Undefined where the front matter does not parse. */
  given: JsonObject | undefined
  bind(key: string, part?: string): Binding
}

/** What each form of the dialog gets. */
export interface FormProps {
  kind: TriggerKind
  /** The trigger's. */
  name: string
  draft: TriggerDraft
}

export function triggerDraft(text: string, change: (text: string) => void, showsProblems: boolean): TriggerDraft {
  const [file, { given }] = [readTriggerFile(text), readFrontMatter({}, text)]

  function bind(key: string, part?: string): Binding {
    const path = part === undefined ? [key] : [key, part]
    function set(value: Json | undefined): void {
      const group = given?.[key]
      const empties = value === undefined && isObject(group) && Object.keys(group).every((name) => name === part)
      try {
        change(withFrontValue(text, empties ? [key] : path, value))
      } catch (error) {
        toastError(error)
      }
    }
    const problems = file.problems
      .filter((problem) => showsProblems && problem.key === key && (!part || problem.part === part))
      .map(({ message }) => ({ path, message }))
    return { value: valueAt(given, path), set, problems }
  }

  return { text, file, given, bind }
}
