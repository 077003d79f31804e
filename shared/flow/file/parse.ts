import { valueAt } from '../../forms/pointer.ts'
import { isObject, type Json, type KeyPath, toText } from '../../value.ts'
import { spotAt } from './settings-of.ts'
import { type ParsedYaml, parseYaml } from './yaml.ts'
import { isCode } from './yaml-data.ts'

function isText(path: KeyPath, file: Json): boolean {
  if (!isObject(file)) return false
  const { owner, key, setting } = spotAt(file, path)
  if (key === 'notes') return path[2] === 'text'
  if (setting?.control !== 'fields') return setting?.isText === true
  const depth = owner === 'workflow' ? 2 : 4
  if (path[depth] !== 'default' && path[depth] !== 'options') return true
  return /^\s*(string|list|string\[\])\s*$/i.test(toText(valueAt(file, [...path.slice(0, depth), 'type']) ?? 'string'))
}

function isData(path: KeyPath, file: Json): boolean {
  return isObject(file) && spotAt(file, path).setting?.evaluation === 'typed'
}

export function parseWorkflowFile(text: string): ParsedYaml {
  return parseYaml(text, (path, file, spelling) => isText(path, file) || (isCode(spelling) && isData(path, file)))
}

/** With `01234` in data as a number, which is how version 0.1 stored it in runs and in workers' digests. */
export function parseWithCodesAsNumbers(text: string): ParsedYaml {
  return parseYaml(text, isText)
}
