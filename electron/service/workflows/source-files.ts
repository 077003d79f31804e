import { hash } from 'node:crypto'
import type { Step, Workflow } from '#shared/flow/file/workflow.ts'
import { MATH_MODULE } from '#shared/functions/math.ts'
import { isCode } from '#shared/functions/module-names.ts'
import type { RunStart } from '#shared/run/events.ts'
import type { SourceFile } from '#shared/steps/definition.ts'
import { sourceFilesOf } from '#shared/steps/traits.ts'
import { routeOf } from '../../connectors/connections/descriptions.ts'
import { resolveImport } from '../../connectors/functions/imports.ts'
import { fromSource } from '../../connectors/functions/source.ts'
import { findScript, hashOfScript } from '../../connectors/scripts/skills.ts'
import { findAgentFile } from '../../workspace/agent-files.ts'
import { loadConnection } from '../../workspace/connection-files.ts'
import { fileInWorkspace } from '../../workspace/paths.ts'
import { activeAgent, readSettings } from '../../workspace/settings.ts'

const DIGITS = 12

const hashOfModule = fromSource((source) => hash('sha256', source))

/** Any relative path in quotes, which finds `import()` too and needs no parser. One too many does no harm. */
const requestsOf = fromSource((source) => source.match(/(?<=["'`])\.\.?\/[^"'`\n]*(?=["'`])/g) ?? [])

/** The files that a module imports, however indirectly. */
export function importsOf(workspace: string, module: string): string[] {
  const orNone = (find: () => string[]): string[] => {
    try {
      return find()
    } catch {
      return []
    }
  }
  const found = new Set([module])
  for (const importer of found.values().filter(isCode)) {
    for (const request of orNone(() => requestsOf(fileInWorkspace(workspace, importer))))
      for (const file of orNone(() => [resolveImport(workspace, importer, request, [])])) found.add(file)
  }
  return [...found].slice(1)
}

/** The module that Stepwell ships is no file of the workspace. */
function filesOf(step: Step, active: string | undefined): SourceFile[] {
  return sourceFilesOf(step, active).filter(([kind, name]) => kind !== 'module' || name !== MATH_MODULE)
}

function contentOf(workspace: string, [kind, name, part = '']: SourceFile): string {
  try {
    if (kind === 'script') return hashOfScript(findScript(workspace, name, part))
    if (kind === 'connection')
      return JSON.stringify(loadConnection(workspace, name)) + (part && routeOf(workspace, name, part))
    if (kind === 'module')
      return [name, ...importsOf(workspace, name)].map((file) => hashOfModule(fileInWorkspace(workspace, file))).join()
    const { values, body } = findAgentFile(workspace, kind, name)
    return JSON.stringify([{ ...values, description: undefined }, body])
  } catch {
    // The step itself says what is wrong, if it comes to run.
    return ''
  }
}

/** A hash of the agent, skills, rules, script, module or connection behind each step, by which a later run can tell an edit. */
export function hashSources(workspace: string, workflows: Record<string, Workflow>): RunStart['sources'] {
  const active = activeAgent(readSettings(), workspace)
  const known = new Map<string, string>()
  const hashes = Object.entries(workflows).flatMap(([name, { nodes }]) =>
    nodes.flatMap((step) => {
      const sources = filesOf(step, active)
      if (sources.length === 0) return []
      const key = sources.join('\n')
      const made = known.get(key) ?? hash('sha256', sources.map((source) => contentOf(workspace, source)).join('\n'))
      known.set(key, made)
      return [[`${name}/${step.id}`, made.slice(0, DIGITS)]]
    }),
  )
  return hashes.length > 0 ? Object.fromEntries(hashes) : undefined
}
