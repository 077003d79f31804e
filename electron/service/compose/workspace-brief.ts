import { isDatabase } from '#shared/connections/connection.ts'
import { MATH_MODULE } from '#shared/functions/math.ts'
import { isCode } from '#shared/functions/module-names.ts'
import { formatSignature } from '#shared/functions/signature.ts'
import type { Field } from '#shared/schema/fields.ts'
import { secretVariable } from '#shared/secrets.ts'
import { ownEffects } from '#shared/steps/traits.ts'
import { own } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { listAgentFiles } from '../../workspace/agent-files.ts'
import { suggestFiles } from '../../workspace/paths.ts'
import { listSecrets } from '../../workspace/secrets.ts'
import type { CheckedTarget, WorkspaceCheck } from '../workflows/checking.ts'
import { actionLines } from './action-brief.ts'

// What a model is told of a workspace. Servers and mail accounts are only named, since their settings may hold keys.

const MOST_LISTED = 60
const MOST_MODULES = 20

function section(title: string, lines: string[]): string {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : []
  const shown = [...lines.slice(0, MOST_LISTED), ...more]
  return `## ${title}\n${shown.map((line) => `- ${line}`).join('\n') || 'None.'}`
}

function described(name: string, ...details: (string | undefined | false)[]): string {
  const given = details.filter(Boolean)
  return given.length > 0 ? `${name}: ${given.join(' | ')}` : name
}

function agentFiles(workspace: string, kind: 'agents' | 'skills' | 'rules', { info }: WorkspaceCheck): string[] {
  return listAgentFiles(workspace, kind)
    .filter(({ problems }) => problems.length === 0)
    .map(({ name, values, body }) => {
      const scripts = (kind === 'skills' && own(info.skills, name)) || []
      const about = excerpt(values.description ?? body, 160)
      return described(name, about, scripts.length > 0 && `scripts: ${scripts.join(', ')}`)
    })
}

function connections({ info }: WorkspaceCheck): string[] {
  return Object.entries(info.connections).flatMap(([name, { connection }]) =>
    connection
      ? described(name, isDatabase(connection) ? connection.database : (connection.app ?? connection.base_url))
      : [],
  )
}

/** A server is not started to list its tools, which needs the user's permission. Those in use are known anyway. */
function servers({ info }: WorkspaceCheck, workflows: CheckedTarget[]): string[] {
  const calls = workflows
    .flatMap(({ workflow }) => workflow?.nodes ?? [])
    .flatMap((step) =>
      ownEffects(step).flatMap(({ kind, target }) =>
        kind === 'mcp' ? `${target}(${Object.keys(step.settings.arguments ?? {}).join(', ')})` : [],
      ),
    )
  return Object.keys(info.servers)
    .filter((name) => info.servers[name] === null)
    .map((name) => {
      const tools = calls.filter((call) => call.startsWith(`${name}:`)).map((call) => call.slice(name.length + 1))
      return described(name, tools.length > 0 && `tools known: ${[...new Set(tools)].join(', ')}`)
    })
}

async function functions(check: WorkspaceCheck, files: string[]): Promise<string[]> {
  const code = files.filter((file) => isCode(file) && !/\.(test|spec|config|d)\.\w+$/.test(file))
  await check.readModules([MATH_MODULE, ...code.slice(0, MOST_MODULES)])
  return Object.entries(check.info.modules).flatMap(([module, found]) =>
    !Array.isArray(found)
      ? []
      : found.map((one) => described(`module ${module}, ${formatSignature(one)}`, excerpt(one.description, 120))),
  )
}

function inputText({ name, type = 'string', optional, default: usual }: Field): string {
  return `${name}${optional || usual !== undefined ? '?' : ''}: ${type}`
}

function callable({ info }: WorkspaceCheck, workflows: CheckedTarget[]): string[] {
  return workflows
    .filter(({ name }) => !info.workflows[name]?.hasErrors)
    .map(({ name, workflow: { description = '', inputs = [] } = {} }) =>
      described(name, excerpt(description, 160), inputs.length > 0 && `inputs: ${inputs.map(inputText).join(', ')}`),
    )
}

/** `itself` is the workflow being changed, which cannot call itself. `wish` is what the user has said. */
export async function workspaceBrief(
  workspace: string,
  check: WorkspaceCheck,
  wish: string,
  itself?: string,
): Promise<string> {
  const [all, files] = await Promise.all([check.all(), suggestFiles(workspace)])
  const others = all.filter(({ name }) => name !== itself)
  const secrets = listSecrets(workspace)
    .map(({ name }) => name)
    .filter((name) => !check.info.secrets.reserved.includes(secretVariable(name)))
  return [
    '# This workspace\nName no agent, skill, rule, connection, server, function or workflow that is not listed here.',
    section('Agents', agentFiles(workspace, 'agents', check)),
    section('Skills', agentFiles(workspace, 'skills', check)),
    section('Rules', agentFiles(workspace, 'rules', check)),
    section('Connections', connections(check)),
    section('Actions that may suit, for action steps. Never guess another', await actionLines(workspace, check, wish)),
    section('MCP servers. Never guess a tool: ask, or give an agent step tools: ["mcp:<server>"]', servers(check, all)),
    section('Functions', await functions(check, files)),
    section('Workflows', callable(check, others)),
    section('Secrets, written as "{secrets:name}" in settings marked "secrets"', [...new Set(secrets)]),
    section('Mail accounts', check.info.mailAccounts),
    section('Files', files),
  ].join('\n')
}
