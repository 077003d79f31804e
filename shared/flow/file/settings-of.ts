import type { Setting, Settings } from '../../schema/setting.ts'
import { stepDefinitions } from '../../steps/registry.ts'
import { isObject, type Json, type JsonObject, type KeyPath, own } from '../../value.ts'
import { LINK_KEYS, STEP_KEYS, WORKFLOW_KEYS } from './keys.ts'
import { stepTypeOf } from './workflow.ts'

export function settingsOfStep(entry: JsonObject): Settings {
  const type = stepTypeOf(entry)
  return { ...STEP_KEYS, ...(type && stepDefinitions[type].settings) }
}

/** The setting that a place in the file lies in, and the step, link or workflow that has it. */
export interface Spot {
  owner: 'workflow' | 'step' | 'link'
  entry: JsonObject
  key: string
  setting: Setting | undefined
}

export function spotAt(file: JsonObject, [top, index, inner]: KeyPath): Spot {
  const list: Json | undefined = top === 'nodes' || top === 'edges' ? file[top] : undefined
  const entry = Array.isArray(list) ? list[Number(index)] : undefined
  if (!isObject(entry))
    return { owner: 'workflow', entry: file, key: `${top}`, setting: own<Setting>(WORKFLOW_KEYS, `${top}`) }
  const settings: Settings = top === 'nodes' ? settingsOfStep(entry) : LINK_KEYS
  return { owner: top === 'nodes' ? 'step' : 'link', entry, key: `${inner}`, setting: own(settings, `${inner}`) }
}
