import { FlaskConical, Play, Trash2 } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { TestResult } from '#shared/debug/test-file.ts'
import { messageOf } from '#shared/errors.ts'
import { counted } from '#shared/wording.ts'
import { announce, call, useCall } from '../core/api.ts'
import type { OpenFile } from '../core/editor-store.ts'
import { offerToSave } from '../runs/SaveOffer.tsx'
import { saveFirst } from '../runs/start-run.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Diff } from '../ui/Diff.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Message } from '../ui/Message.tsx'
import { Empty, Notice } from '../ui/Notice.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { toastError } from '../ui/toasts.tsx'
import './debug.css'

interface TestProps {
  workflow: OpenFile
  test: Pick<TestResult, 'test' | 'file'>
  result: TestResult | undefined
  isRunning: boolean
}

function Test({ workflow, test: { test, file }, result, isRunning }: TestProps): ReactNode {
  const [isDoomed, setDoomed] = useState(false)
  const status = isRunning ? 'running' : result ? (result.status === 'passed' ? 'done' : 'failed') : 'pending'
  const remove = (): Promise<void> =>
    call('tests.delete', { ...workflow, file }).then(() => announce({ topic: 'workflows' }), toastError)
  return (
    <li className="stack" aria-label={test}>
      <div className="row">
        <StatusGlyph status={status} />
        <div className="grow">
          <h3 className="one-line">{result?.description ?? test}</h3>
          <p className="field-help one-line" title={file}>
            {file}
          </p>
        </div>
        {isDoomed ? (
          <Button look="danger" autoFocus onClick={remove} onBlur={() => setDoomed(false)}>
            Delete its file
          </Button>
        ) : (
          <IconButton icon={Trash2} label={`Delete ${test}`} onClick={() => setDoomed(true)} />
        )}
      </div>
      {result?.renamed.map(({ from, to }) => (
        <p key={to} className="muted test-problem">{`The recording of "${from}" follows it to "${to}".`}</p>
      ))}
      {[...(result?.problems ?? []).entries()].map(([place, { line, step, message, diff }]) => (
        <div key={place} className="field test-problem">
          <p>
            {step !== null && <strong>{step}: </strong>}
            <Message>{message}</Message> <span className="muted figures">Line {line}</span>
          </p>
          {diff && <Diff text={diff} />}
        </div>
      ))}
    </li>
  )
}

interface TestsProps {
  workflow: OpenFile
  runsAtOnce: boolean
  onClose(): void
}

async function runTests(workflow: OpenFile): Promise<{ results?: TestResult[]; error?: string }> {
  try {
    await saveFirst(workflow.name)
    return { results: await call('tests.run', workflow) }
  } catch (error) {
    return { error: messageOf(error) }
  }
}

function TestsDialog({ workflow, runsAtOnce, onClose }: TestsProps): ReactNode {
  const { data: tests, error: unlisted } = useCall('tests.list', workflow, 'workflows')
  const [isRunning, setRunning] = useState(runsAtOnce)
  const [{ results, error = unlisted }, setOutcome] = useState<Awaited<ReturnType<typeof runTests>>>({})
  useEffect(() => {
    if (isRunning)
      void runTests(workflow)
        .then(setOutcome)
        .finally(() => setRunning(false))
  }, [isRunning, workflow])
  async function run(): Promise<void> {
    const offer = await offerToSave(workflow)
    if (offer === 'needless') setRunning(true)
    else openTests(workflow, offer === 'answered')
  }
  const resultOf = (file: string): TestResult | undefined => results?.find((result) => result.file === file)
  const passed = tests?.filter(({ file }) => resultOf(file)?.status === 'passed').length

  return (
    <Dialog title={`Tests of /${workflow.name}`} size="medium" onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {tests?.length === 0 && (
        <Empty
          icon={FlaskConical}
          title="No tests yet"
          action={<Button onClick={onClose}>Back to the workflow</Button>}
        >
          Run the workflow, and choose “Save as a test” in the run’s menu. A test replays that run with no network, and
          fails when a prompt, a request, a branch or the output changes.
        </Empty>
      )}
      {tests && tests.length > 0 && (
        <>
          <ul className="tests">
            {tests.map((test) => (
              <Test
                key={test.file}
                workflow={workflow}
                test={test}
                result={resultOf(test.file)}
                isRunning={isRunning}
              />
            ))}
          </ul>
          <div className="row">
            <span className="grow muted" role="status">
              {results && !isRunning
                ? `${passed} of ${counted(tests.length, 'test')} passed`
                : 'No model is called, and nothing is sent or written.'}
            </span>
            <Button look="primary" icon={Play} autoFocus onClick={() => run().catch(toastError)}>
              Run the tests
            </Button>
          </div>
        </>
      )}
    </Dialog>
  )
}

function openTests(workflow: OpenFile, runsAtOnce: boolean): void {
  openDialog((close) => <TestsDialog workflow={workflow} runsAtOnce={runsAtOnce} onClose={close} />)
}

export function showTests(workflow: OpenFile, runsAtOnce = false): void {
  if (!runsAtOnce) openTests(workflow, false)
  else offerToSave(workflow).then((offer) => offer !== 'cancelled' && openTests(workflow, true), toastError)
}
