import { type JsonObject, toText } from '../value.ts'
import { type StepType, stepDefinitions } from './registry.ts'

// What each type of step does with its input.

export function passesOn(type: StepType): boolean {
  return stepDefinitions[type].gateway !== undefined || type === 'timer' || type === 'save_file' || type === 'email'
}

/** Whether it works on its input or sends it, where no template says so. */
export function usesInput(type: StepType, settings: JsonObject): boolean {
  const { method = 'GET', body, json, instructions, database, tables } = settings
  switch (type) {
    case 'api_call':
      return /^(POST|PUT|PATCH)$/.test(toText(method)) && body === undefined && json === undefined
    case 'email':
      return body === undefined
    case 'a2a_call':
      return instructions === undefined
    case 'data':
      return database === undefined && tables === undefined
    case 'read_file':
    case 'list_files':
    case 'mcp_call':
    case 'function':
    case 'set':
      return false
    default:
      return true
  }
}
