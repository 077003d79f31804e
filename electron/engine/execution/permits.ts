import { departedFrom, ownSecretApproval, sendingApproval } from '#shared/connections/approvals.ts'
import { type Connection, connectionPath, originsOf } from '#shared/connections/connection.ts'
import { Refusal } from '#shared/errors.ts'
import { simpleForm } from '#shared/forms/form.ts'
import { decide, isGuardedWrite, isReviewable, type Rules } from '#shared/permissions/decide.ts'
import { changesThings, type Effect, findRule, formatEffect } from '#shared/permissions/effects.ts'
import { type Mode, strictest } from '#shared/permissions/modes.ts'
import { type Rename, renamedRule, renamedRules, undone } from '#shared/references.ts'
import type { StepContext } from '#shared/run/context.ts'
import type { Detail, Task } from '#shared/run/events.ts'
import { withAncestors } from '#shared/run/queries.ts'
import type { Frame, Run, StepRun } from '#shared/run/state.ts'
import { secretVariable } from '#shared/secrets.ts'
import { isObject, type JsonObject } from '#shared/value.ts'
import { clipped } from '#shared/wording.ts'
import { helperModel } from '../../agents/judge.ts'
import { review } from '../../agents/reviewer.ts'
import { findDomain } from '../../connectors/http/guard.ts'
import { readSettings, workspaceMode } from '../../workspace/settings.ts'
import type { JobHost } from './job.ts'

const VERBS = { read: 'Read', write: 'Write', web: 'Connect to', mcp: 'Call', script: 'Run', email: 'Send mail to' }
/** An MCP server is a program or a host too, and a guarded write may put a program in place. */
const GIVEN_BY_PHONE = ['read', 'write', 'email']
const MAILBOX_VERBS: Record<string, string> = {
  'read:': 'Read your mail in ',
  'move:': 'Move mail to ',
  mark: 'Mark mail',
  draft: 'Save a draft in your mailbox',
}
const VERSION_DIGITS = 32
const LONGEST_PURPOSE = 4000

/** Who wants permission, and how a person is asked for it. */
export interface PermitRequester {
  host: JobHost
  stepRun: StepRun
  /** The step's own context, which holds the reviewer's calls. */
  step: StepContext
  /** Set for one of an agent's tool calls. */
  tool: { name: string; action: string } | undefined
  ask(name: string, request: () => Promise<Omit<Task, 'id'>>): Promise<JsonObject | null>
  /** The error for a no that an agent may not work around. */
  veto(message: string): Error
}

function questionAbout({ kind, target }: Effect): string {
  if (kind === 'mcp' && target.endsWith(':')) return `Use the server ${target.slice(0, -1)}, to list its tools?`
  if (kind !== 'mailbox') return `${VERBS[kind]} ${target}?`
  return `${target.replace(/^\w+:?/, (verb) => MAILBOX_VERBS[verb] ?? verb)}?`
}

/** With its templates unfilled, so that nothing in it came from a file or the web. */
function purposeOf({ frame, node: { step } }: StepRun): string {
  const { description = '' } = frame.graph.workflow
  const settings = clipped(JSON.stringify(step.settings), LONGEST_PURPOSE)
  return `The workflow: /${frame.name}. ${description}\nIts step "${step.title ?? step.id}", of the type ${step.type}: ${settings}`
}

function modeOf({ start }: Run, stepRun: StepRun): Mode {
  return strictest(stepRun.frame.mode, workspaceMode(readSettings(), start.workspace))
}

/** Not named by the try, so an answer holds for the later tries too. So does one given before the first step. */
function earlierAnswer(stepRun: StepRun, name: string): JsonObject | undefined {
  const answer = stepRun.records?.get(name) ?? stepRun.frame.records?.get(name)
  return isObject(answer) ? answer : undefined
}

function rejectedHost({ records }: StepRun): string | undefined {
  const entry = records
    ?.entries()
    .find(([name, answer]) => name.startsWith('permit:web(') && isObject(answer) && answer.action === 'reject')
  return entry?.[0].slice('permit:'.length)
}

export function rulesOf({ start }: Run, renames: readonly Rename[] = []): Rules {
  const own = (verdict: keyof Rules): string[] => renamedRules(start.rules[verdict], renames)
  const { allow, ask, deny } = readSettings().permissions
  return { allow: [...allow, ...own('allow')], ask: [...ask, ...own('ask')], deny: [...deny, ...own('deny')] }
}

/** A workflow around the step whose declared `effects` leave this one out. */
function frameOutsideOf(stepRun: StepRun, effect: Effect, renames: readonly Rename[] = []): Frame | undefined {
  const frames = withAncestors(stepRun).filter((runNode) => runNode.kind === 'frame')
  return frames.find(
    ({ graph: { workflow } }) => workflow.effects && !findRule(renamedRules(workflow.effects, renames), effect),
  )
}

/** For a page's own requests, which nobody can be asked about: an ask rule bars a host that has not had its yes. */
export function ruleBlockingHost(run: Run, stepRun: StepRun, host: string): string | undefined {
  const effect: Effect = { kind: 'web', target: host }
  const { deny, ask } = rulesOf(run)
  const isApproved = earlierAnswer(stepRun, `permit:${formatEffect(effect)}`)?.action === 'approve'
  const bounding = frameOutsideOf(stepRun, effect)
  return findRule(isApproved ? deny : [...deny, ...ask], effect, true) ?? (bounding && `"effects" of /${bounding.name}`)
}

/** Returns if the effect may happen. The settings are read afresh, so a rule added while a run waits holds for it. */
export async function permit(
  { host, stepRun, step, tool, ask, veto }: PermitRequester,
  effect: Effect,
  describe?: () => Promise<Detail[]>,
): Promise<void> {
  const [{ run, storage }, renames, named] = [host, host.renames(), formatEffect(effect)]
  const bounding = frameOutsideOf(stepRun, effect, renames)
  if (bounding) throw veto(`${named} is not among the "effects" of /${bounding.name}.`)

  // A browser does not repeat the click that was asked about, so the no would otherwise go unheard.
  const rejected = effect.kind === 'web' && rejectedHost(stepRun)
  if (rejected) throw veto(`${rejected} was rejected.`)

  const { workspace } = run.start
  const { web } = readSettings()
  const [mode, rules] = [modeOf(run, stepRun), rulesOf(run, renames)]
  const approval = effect.version ? `${named} #${effect.version.slice(0, VERSION_DIGITS)}` : named
  const isAllowedHost = effect.kind === 'web' && findDomain(web.allow_domains, effect.target) !== undefined
  const decision = decide(effect, {
    mode,
    rules,
    remembered: isAllowedHost || (effect.kind !== 'read' && storage.isApproved(workspace, approval)),
  })
  if (decision.verdict === 'refuse')
    throw new Refusal(`${named} is refused. ${decision.reason}`, {
      code: 'permission_refused',
      details: { effect: named },
    })

  // The question may have been asked before a rename.
  const asked = undone(renames).reduce(renamedRule, approval)
  // A yes to a host holds for the whole step. Any other is for the one tool call that was shown.
  const name = `permit:${tool && effect.kind !== 'web' ? tool.name : ''}${asked}`
  // A no stands even if a rule has since said yes.
  let answer = earlierAnswer(stepRun, name) ?? null
  // A trial will not do it, so there is nothing to ask.
  if (!answer && decision.verdict === 'ask' && !(run.start.trial && changesThings(effect))) {
    const { reason, canRemember } = decision
    const details = (await describe?.()) ?? (tool ? [{ label: 'The agent’s call', text: tool.action }] : [])
    // The diff of a write shows what the file holds.
    const isPrivate =
      effect.kind === 'write' &&
      decide({ ...effect, kind: 'read' }, { mode, rules, remembered: false }).verdict !== 'allow'
    const verdict =
      isReviewable(effect, mode, decision) && !isPrivate && helperModel(step) !== undefined
        ? await review(step, { name: `review:${name}`, effect: named, purpose: purposeOf(stepRun), details })
        : undefined
    if (verdict?.isAllowed) return
    answer = await ask(name, async () => ({
      kind: 'approval',
      title: questionAbout(effect),
      note: `${reason} The mode is ${mode}.${verdict ? ` ${verdict.sentence}` : ''}`,
      details,
      form: simpleForm({ approve: 'Approve', ...(canRemember && { always: 'Always allow' }), reject: 'Reject' }),
      ...(GIVEN_BY_PHONE.includes(effect.kind) && !isGuardedWrite(effect) && { takesPhone: true }),
      ...(canRemember && { remembers: { action: 'always', approval } }),
    }))
  }
  if (answer?.action === 'reject') throw veto(`${named} was rejected.`)
}

/** A workspace may be anyone's, so it needs a yes, once, to send the user's own secret, or `$VARIABLE`, somewhere. */
export async function permitSecret(
  { host: { run, storage }, stepRun, ask, veto }: PermitRequester,
  key: string,
  recipient: string,
  shortName?: string,
): Promise<void> {
  const approval = ownSecretApproval(key, recipient)
  const name = `permit:${approval}`
  const [kind, bare] = key.startsWith('$') ? ['variable', key.slice(1)] : ['secret', key]
  let answer = earlierAnswer(stepRun, name) ?? null
  if (!answer && !storage.isApproved(run.start.workspace, approval)) {
    if (modeOf(run, stepRun) === 'dont-ask') {
      throw new Refusal(
        `Sending your ${kind} "${bare}" to ${recipient} needs a yes the first time, and the mode dont-ask refuses what would need asking. Run it once in another mode, or set the secret for this workspace or as ${secretVariable(bare)}.`,
      )
    }
    answer = await ask(name, async () => ({
      kind: 'approval',
      title: `Send your ${kind} "${bare}" to ${shortName ?? recipient}?`,
      note: `It is one of your own ${kind}s, and this workspace has not sent it there before. A yes is remembered.`,
      details: shortName ? [{ label: 'It goes to', text: recipient }] : [],
      form: simpleForm({ approve: 'Approve', reject: 'Reject' }),
      remembers: { action: 'approve', approval },
    }))
  }
  if (answer?.action === 'reject') throw veto(`Sending the ${kind} "${bare}" to ${recipient} was rejected.`)
}

/** Where a connection's secrets go is noted at its first use. From then on any other place needs a yes. */
export async function permitConnection(
  { host: { run, storage }, stepRun, ask, veto }: PermitRequester,
  name: string,
  connection: Connection,
): Promise<void> {
  const { workspace } = run.start
  const approval = sendingApproval(name, connection)
  if (!approval) return
  const recipient = originsOf(connection).join(' and ')
  let answer = earlierAnswer(stepRun, `permit:${approval}`) ?? null
  if (!answer && !storage.isApproved(workspace, approval)) {
    const before = departedFrom(approval, storage.approvalsOf(workspace))
    if (!before) return storage.approve(workspace, approval)
    if (modeOf(run, stepRun) === 'dont-ask')
      throw new Refusal(
        `The connection "${name}" would send a secret to ${recipient}, where it has not gone before, and the mode dont-ask refuses what would need asking. Look it over and save it in Studio › Connections, or run it once in another mode.`,
      )
    answer = await ask(`permit:${approval}`, async () => ({
      kind: 'approval',
      title: `Send the secrets of the connection "${name}" to ${recipient}?`,
      note: `${connectionPath(name)} would send a secret where it has not gone before. A yes is remembered.`,
      details: [
        { label: 'Before', text: before },
        { label: 'Now', text: approval },
      ],
      form: simpleForm({ approve: 'Approve', reject: 'Reject' }),
      remembers: { action: 'approve', approval },
    }))
  }
  if (answer?.action === 'reject') throw veto(`Sending the secrets of "${name}" to ${recipient} was rejected.`)
}
