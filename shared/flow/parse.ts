import { stepDefinitions } from '../steps/registry.ts'
import { LINK_KEYS, STEP_KEYS, WORKFLOW_KEYS } from './keys.ts'
import type { Settings } from './setting.ts'
import { type ParsedYaml, parseYaml } from './yaml.ts'

function textKeys(...tables: Settings[]): Set<string> {
  return new Set(tables.flatMap((table) => Object.keys(table).filter((key) => table[key]?.isText)))
}

const TOP_TEXT = textKeys(WORKFLOW_KEYS)
const ENTRY_TEXT = textKeys(STEP_KEYS, LINK_KEYS, ...Object.values(stepDefinitions).map(({ settings }) => settings))

export function parseWorkflowFile(text: string): ParsedYaml {
  return parseYaml(text, (key, depth) => (depth === 1 ? TOP_TEXT.has(key) : depth === 2 && ENTRY_TEXT.has(key)))
}
