import { Pencil, Play, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TriggerRun } from '#shared/api/triggers.ts'
import { formatDuration } from '#shared/duration.ts'
import { readTriggerFile } from '#shared/triggers/file.ts'
import { missedText } from '#shared/triggers/missed.ts'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { momentIn } from '#shared/triggers/zones.ts'
import { formatCost } from '#shared/wording.ts'
import { currentWorkspace } from '../core/location.ts'
import { goTo, openWorkflow } from '../core/navigation.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Switch } from '../ui/choices.tsx'
import { MarkGlyph } from '../ui/MarkGlyph.tsx'
import { Notice } from '../ui/Notice.tsx'
import { shortMoment } from '../ui/time.ts'
import { Chips } from '../ui/WordList.tsx'
import { canRunNow, type ListedTrigger, removeTrigger, runNow, switchTrigger } from './actions.ts'
import { HookAddress } from './HookAddress.tsx'
import { TriggerTile } from './TriggerTile.tsx'
import { WebhookAddress } from './WebhookAddress.tsx'

const MOST_MISSES_SHOWN = 3

function RunButton({
  workflow,
  run: { run, mark, sequel, started, late, file },
}: {
  workflow: string
  run: TriggerRun
}): ReactNode {
  return (
    <Button
      look="quiet"
      onClick={() => goTo({ view: 'run', workspace: currentWorkspace(), workflow, run: sequel ?? run })}
    >
      <MarkGlyph mark={mark} />
      {file && <span className="one-line trigger-run-file">{file.split('/').at(-1)}</span>}
      <span className={file ? 'figures muted' : 'figures'}>{shortMoment(Date.parse(started))}</span>
      {late && <span className="is-warning">late</span>}
      {sequel && <span className="muted">{mark === 'mended' ? 'mended' : 'gone on from'}</span>}
    </Button>
  )
}

export function TriggerProblems({ trigger, onChange }: { trigger: ListedTrigger; onChange(): void }): ReactNode {
  const { name, notice, problems, text } = trigger
  return (
    <>
      {problems.map((problem, index) => (
        <Notice
          key={problem}
          tone="error"
          action={index === 0 && text !== null && <Button onClick={onChange}>Mend</Button>}
        >
          {problem}
        </Notice>
      ))}
      {notice && (
        <Notice
          tone="warning"
          action={problems.length === 0 && <Button onClick={() => switchTrigger(name, true)}>Switch on</Button>}
        >
          Switched off. {notice}
        </Notice>
      )}
    </>
  )
}

export function TriggerCard({ trigger, onChange }: { trigger: ListedTrigger; onChange(): void }): ReactNode {
  const { name, workflow, enabled, trigger: kind, when, next, runs, missed, problems, text } = trigger
  const { permissions, limits, source, isOnCluster } = readTriggerFile(text ?? '')
  const definition = kind && triggerDefinitions[kind]
  const bounds = [
    ...(limits.cost === undefined ? [] : [formatCost(limits.cost)]),
    ...(limits.time === undefined ? [] : [formatDuration(limits.time)]),
  ]
  return (
    <section className="sheet stack trigger" aria-label={name}>
      <div className="row">
        <TriggerTile kind={problems.length > 0 ? null : kind} />
        <div className="grow">
          <h2 className="one-line">{name}</h2>
          <p className="muted">{when}</p>
        </div>
        {(enabled || problems.length === 0) && (
          <Switch label="Enabled" checked={enabled} onChange={(on) => switchTrigger(name, on)} />
        )}
        {canRunNow(trigger) && <IconButton icon={Play} label="Run now" onClick={() => runNow(trigger)} />}
        <IconButton icon={Pencil} label={`Change ${name}`} disabled={text === null} onClick={onChange} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => removeTrigger(trigger)} />
      </div>
      <TriggerProblems trigger={trigger} onChange={onChange} />
      {workflow && definition && problems.length === 0 && (
        <dl className="trigger-facts">
          <dt>Runs</dt>
          <dd>
            <Button look="quiet" onClick={() => openWorkflow(workflow)}>
              <span className="mono">/{workflow}</span>
            </Button>
            {isOnCluster && <span className="muted">on the cluster</span>}
            {bounds.length > 0 && <span className="muted">within {bounds.join(' and ')}</span>}
          </dd>
          <dt>Next</dt>
          <dd>{next ? momentIn(Date.parse(next)) : enabled ? definition.awaited : 'None while it is off'}</dd>
          <dt>Last</dt>
          <dd>
            {runs.length > 0
              ? runs.map((run) => <RunButton key={run.run} workflow={workflow} run={run} />)
              : 'None yet'}
          </dd>
          {missed.length > 0 && (
            <>
              <dt>Missed</dt>
              <dd>
                <ul>
                  {missed.slice(0, MOST_MISSES_SHOWN).map((miss) => (
                    <li key={`${miss.time} ${miss.reason}`}>{missedText(miss)}</li>
                  ))}
                </ul>
              </dd>
            </>
          )}
          <dt>Without asking</dt>
          <dd>{permissions.length > 0 ? <Chips words={permissions} /> : 'What the workflow’s mode allows'}</dd>
        </dl>
      )}
      {source?.hook && <HookAddress name={name} {...source.hook} isOnCluster={isOnCluster} />}
      {source?.hook && trigger.deliveries[0]?.isRefused && (
        <Notice tone="warning" action={<Button onClick={onChange}>Deliveries</Button>}>
          The last request was refused. {trigger.deliveries[0].outcome}
        </Notice>
      )}
      {definition?.form === 'address' && !source?.hook && <WebhookAddress name={name} linksToSettings />}
    </section>
  )
}
