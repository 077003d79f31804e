import { settingsOfStep } from '#shared/flow/file/settings-of.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { nameNow, type Rename, renamedNames, renamedValues } from '#shared/references.ts'
import { isObject, type Json, type JsonObject, mapValues, own } from '#shared/value.ts'
import { RUN_SCRIPT } from '../../steps/tools/scripts.ts'
import { WORKFLOW_TOOL, workflowToolName } from '../../steps/tools/workflows.ts'

// A saved test names things in what it has recorded.

/** Changes those of the keys that are there. A test that is wrong in part is still renamed. */
function changing(value: Json, changes: Record<string, (part: Json) => Json>): Json {
  if (Array.isArray(value)) return value.map((item) => changing(item, changes))
  return isObject(value) ? mapValues(value, (part, key) => own(changes, key)?.(part) ?? part) : value
}

function renamedCalls(calls: Json, rename: Rename): Json {
  const { kind, from, to } = rename
  // An action that an agent was offered is recorded as a server, whose one tool has the connection in its name.
  const isAction = (server: Json | undefined): boolean => kind === 'connections' && `${server}`.startsWith(`${from}:`)
  const actionTools = [calls]
    .flat()
    .flatMap((call) => (isAction(valueAt(call, ['server'])) && valueAt(call, ['offers', 0, 'name'])) || [])
  function tool(name: Json): Json {
    if (actionTools.includes(name)) return `${name}`.replace(from, () => to)
    return kind === 'workflows' && name === workflowToolName(from) ? workflowToolName(to) : name
  }
  const skill = (holder: Json): Json => changing(holder, { skill: (name) => renamedNames('skills', name, rename) })
  const toolCall = (call: Json): Json =>
    changing(call, isObject(call) && call.name === RUN_SCRIPT ? { arguments: skill } : { name: tool })
  // Workflows are offered in the order of their names.
  function tools(names: Json): Json {
    if (!Array.isArray(names) || names.every((name) => tool(name) === name)) return names
    if (kind === 'connections') return names.map(tool)
    const isWorkflow = (name: Json): boolean => String(name).startsWith(WORKFLOW_TOOL)
    const inOrder = names.filter(isWorkflow).map(tool).sort()
    return names.map((name) => (isWorkflow(name) ? (inOrder.shift() ?? name) : name))
  }
  return changing(calls, {
    tool,
    tools,
    server: (server) => (isAction(server) ? `${server}`.replace(from, () => to) : server),
    offers: (offers) => (actionTools.length > 0 ? changing(offers, { name: tool }) : offers),
    script: skill,
    tool_calls: (list) => (Array.isArray(list) ? list.map(toolCall) : list),
  })
}

function renamedSteps(steps: JsonObject, rename: Rename): JsonObject {
  return mapValues(steps, (recording, path) => {
    // An item, or a later round, has its type under its step.
    const step = own(steps, path.replace(/(\[\d+\]|@\d+)+$/, ''))
    const settings = settingsOfStep(isObject(step) ? step : {})
    return changing(recording, {
      request: (request) => (isObject(request) ? renamedValues(settings, request, rename) : request),
      calls: (calls) => renamedCalls(calls, rename),
    })
  })
}

export function renamedTest(test: JsonObject, rename: Rename): JsonObject {
  const byNewName = (state: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(state).map(([name, values]) => [nameNow('workflows', name, [rename]), values]))
  return changing(test, {
    agent: (agent) => renamedNames('agents', agent, rename),
    called_state: (state) => (isObject(state) ? byNewName(state) : state),
    steps: (steps) => (isObject(steps) ? renamedSteps(steps, rename) : steps),
  }) as JsonObject
}
