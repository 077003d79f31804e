import { type Rename, renamedValues } from '../../references.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isObject, type JsonObject } from '../../value.ts'
import { WORKFLOW_KEYS } from './keys.ts'
import { settingsOfStep } from './settings-of.ts'
import type { Step, Workflow } from './workflow.ts'

// A workflow after something that it names has been renamed.

export function renamedFile(file: JsonObject, rename: Rename): JsonObject {
  const renamed = renamedValues(WORKFLOW_KEYS, file, rename)
  if (!Array.isArray(file.nodes)) return renamed
  const nodes = file.nodes.map((entry) =>
    isObject(entry) ? renamedValues(settingsOfStep(entry), entry, rename) : entry,
  )
  return { ...renamed, nodes }
}

export function renamedSettings(type: Step['type'], settings: JsonObject, renames: readonly Rename[]): JsonObject {
  return renames.reduce((values, rename) => renamedValues(stepDefinitions[type].settings, values, rename), settings)
}

export function renamedWorkflow(workflow: Workflow, renames: readonly Rename[]): Workflow {
  if (renames.length === 0) return workflow
  const own = renames.reduce<JsonObject>((values, rename) => renamedValues(WORKFLOW_KEYS, values, rename), workflow)
  const nodes = workflow.nodes.map((step) => ({
    ...step,
    settings: renamedSettings(step.type, step.settings, renames),
  }))
  return { ...(own as Workflow), nodes }
}
