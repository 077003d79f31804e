import { CircleStop, Copy, ReceiptText, RotateCcw } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { ChangeEvent } from '#shared/api.ts'
import { AGENT_TURN, type Transcript, type Turn } from '#shared/chat.ts'
import { fromStored } from '#shared/errors.ts'
import { filesInText, filesOfValue, isOnlyFiles, replaceFiles, withFileNames } from '#shared/files/record.ts'
import { hasEnded, type RunStatus } from '#shared/run/events.ts'
import { formatSpent } from '#shared/run/usage.ts'
import { toText } from '#shared/value.ts'
import { counted, excerpt } from '#shared/wording.ts'
import { call, useCall } from '../core/api.ts'
import { goTo, showView } from '../core/navigation.ts'
import type { ChatRef } from '../core/open-chat.ts'
import { showRun } from '../core/selected-run.ts'
import { openCitation } from '../files/Citations.tsx'
import { FileList } from '../files/FileList.tsx'
import { Cost } from '../runs/Cost.tsx'
import { Failure } from '../runs/Failure.tsx'
import { SequelNotice } from '../runs/Sequel.tsx'
import { TaskCard } from '../tasks/TaskCard.tsx'
import { Button } from '../ui/Button.tsx'
import { CitationOpener } from '../ui/Markdown.tsx'
import { Notice } from '../ui/Notice.tsx'
import { toast } from '../ui/toasts.tsx'
import { Lines, MessageText } from './Lines.tsx'
import { focusBox, say } from './store.ts'

const MOST_TASKS_SHOWN = 3
const TOPICS: Partial<Record<RunStatus, ChangeEvent['topic'][]>> = { running: ['runs', 'streams'], waiting: ['runs'] }

interface TurnProps {
  place: ChatRef
  turn: Turn
  isLatest: boolean
}

function Tasks({ ids }: { ids: string[] }): ReactNode {
  // A card that comes after another may stand just where that one's button was.
  const [first, setFirst] = useState(ids)
  if (first.length === 0 && ids.length > 0) setFirst(ids)
  const [next] = ids
  // The button that answers a task goes with it, and would leave the keyboard nowhere.
  useEffect(() => () => void (next && document.activeElement === document.body && focusBox()), [next])
  const more = ids.length - MOST_TASKS_SHOWN
  return (
    <>
      {ids.slice(0, MOST_TASKS_SHOWN).map((id) => (
        <div key={id} className="sheet chat-task">
          <TaskCard id={id} isUnasked={!first.slice(0, MOST_TASKS_SHOWN).includes(id)} />
        </div>
      ))}
      {more > 0 && (
        <Notice action={<Button onClick={() => showView('tasks')}>Show all</Button>}>
          {counted(more, 'more task')} will follow.
        </Notice>
      )}
    </>
  )
}

function Actions({ place, turn, isLatest, transcript }: TurnProps & { transcript: Transcript }): ReactNode {
  const [{ run, text, inputs }, { workflow, status, usage }] = [turn, transcript]
  const [isResending, setResending] = useState(false)
  function showItsRun(): void {
    if (workflow !== AGENT_TURN) return void goTo({ view: 'run', workspace: place.workspace, workflow, run })
    showView('runs')
    showRun(run)
  }
  async function copy(): Promise<void> {
    await call('desktop.copyValue', { run, path: '', side: 'output' })
    toast({ message: 'Copied.' })
  }
  function tryAgain(): void {
    setResending(true)
    void say(place, text, inputs)
      .then(focusBox)
      .finally(() => setResending(false))
  }
  return (
    <footer className="row">
      {(status === 'stopped' || status === 'rejected') && <span>{status === 'stopped' ? 'Stopped' : 'Rejected'}</span>}
      {status === 'waiting' && (
        <Button look="quiet" icon={CircleStop} onClick={() => call('runs.stop', { run })}>
          Stop the run
        </Button>
      )}
      {status === 'done' && (
        <Button look="quiet" icon={Copy} onClick={copy}>
          Copy
        </Button>
      )}
      {isLatest && hasEnded(status) && status !== 'done' && (
        <Button look="quiet" icon={RotateCcw} disabled={isResending} onClick={tryAgain}>
          Try again
        </Button>
      )}
      <Button look="quiet" icon={ReceiptText} onClick={showItsRun}>
        Show the run
      </Button>
      {usage.cost_usd !== 0 && (
        <span className="figures">
          <Cost usage={usage}>Cost {formatSpent(usage)}</Cost>
        </span>
      )}
    </footer>
  )
}

function Reply(props: TurnProps & { transcript: Transcript }): ReactNode {
  const { workflow, status, lines, omitted, tasks, result, error, cause } = props.transcript
  return (
    <>
      {omitted > 0 && <p className="muted">The run’s receipt has {counted(omitted, 'earlier step')}.</p>}
      <Lines lines={lines} told={error ?? ''} />
      <Tasks ids={tasks} />
      {result && (
        <div className="sheet chat-result">
          <h3 className="eyebrow">Result of /{workflow}</h3>
          {!isOnlyFiles(result.text) && <MessageText {...result} text={withFileNames(result.text)} />}
          <FileList files={filesInText(result.text)} run={props.turn.run} />
        </div>
      )}
      {error && <Failure failure={fromStored({ error, cause })} />}
      {status === 'failed' && workflow !== AGENT_TURN && <SequelNotice run={props.turn.run} />}
      {(status !== 'running' || workflow !== AGENT_TURN) && <Actions {...props} />}
    </>
  )
}

export function TurnView(props: TurnProps): ReactNode {
  const { run, text, inputs, status } = props.turn
  const { data, error } = useCall('chats.transcript', { run }, ...(TOPICS[status] ?? []))
  // It is asked for afresh when its status changes, and stays as it was meanwhile.
  const latest = useRef(data)
  latest.current = data ?? latest.current
  return (
    <article className="chat-turn" aria-label={excerpt(withFileNames(text))} aria-busy={status === 'running'}>
      <div className="chat-sent">
        {!isOnlyFiles(text) && <p className="chat-words">{replaceFiles(text, () => '').trim()}</p>}
        <ul className="chips">
          {Object.entries(inputs)
            .filter(([, value]) => !isOnlyFiles(toText(value)))
            .map(([name, value]) => (
              <li key={name} className="chip">
                {name}: {excerpt(toText(value))}
              </li>
            ))}
        </ul>
        <FileList files={filesOfValue({ text, data: inputs })} run={run} isFolded />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <CitationOpener value={(citation) => openCitation(run, citation)}>
        {latest.current && <Reply {...props} transcript={latest.current} />}
      </CitationOpener>
    </article>
  )
}
