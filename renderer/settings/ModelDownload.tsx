import { X } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { ModelDownload as Progress, SuggestedModel } from '#shared/api.ts'
import { type ProviderType, providerDefinitions } from '#shared/providers.ts'
import { formatBytes } from '#shared/wording.ts'
import { announce, call, coalesced, onChangeEvent, useCall } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Options } from '../ui/choices.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { Field } from '../ui/Field.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Notice } from '../ui/Notice.tsx'
import type { ReadSettings } from './change.ts'
import { Proof, Working } from './Proof.tsx'

const POLL_MS = 250

async function start(model: string): Promise<void> {
  await call('models.download', { model })
  announce({ topic: 'settings' })
}

function about({ description, memory, isTooLarge }: SuggestedModel): string {
  const needs = `Needs about ${Math.ceil(memory / 1e9)} GB of memory${isTooLarge ? ', more than this machine has' : ''}`
  return [description.replace(/\.$/, ''), memory > 0 && needs].flatMap((part) => (part ? `${part}.` : [])).join(' ')
}

function DownloadDialog(props: { provider: string; type: ProviderType; onClose(): void }): ReactNode {
  const { provider, type, onClose } = props
  const { label, downloads } = providerDefinitions[type]
  const { data: suggested = [], error } = useCall('models.suggest', { provider })
  const [typed, setTyped] = useState<string>()
  const name = typed ?? suggested.find(({ isTooLarge }) => !isTooLarge)?.name ?? ''
  async function download(): Promise<void> {
    // The library's pages offer a whole command to copy.
    const model = name.trim().replace(/^\S+ (run|pull) +/, '')
    if (model === '') throw new Error('Choose a model, or type its name.')
    await start(`${provider}/${model}`)
  }
  const help = (
    <>
      Any from{' '}
      <a className="link-button" href={downloads?.models} target="_blank" rel="noreferrer">
        {label}’s library
      </a>
      . For agents, take one that can use tools. A download is several gigabytes.
    </>
  )
  return (
    <FormDialog title="Download a model" action="Download" onSubmit={download} onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {suggested.length > 0 && (
        <Options
          label={`${label} suggests`}
          value={name}
          choices={suggested.map((model) => ({ value: model.name, label: model.name, help: about(model) }))}
          onChange={setTyped}
        />
      )}
      <Field label="Name" help={help}>
        {(labelling) => (
          <input {...labelling} className="input mono" value={name} onChange={({ target }) => setTyped(target.value)} />
        )}
      </Field>
    </FormDialog>
  )
}

export function askWhatToDownload(provider: string, type: ProviderType): void {
  openDialog((close) => <DownloadDialog provider={provider} type={type} onClose={close} />)
}

function useDownload(): Progress | null {
  const [download, setDownload] = useState<Progress | null>(null)
  const stage = download?.stage
  useEffect(() => {
    const refresh = coalesced(async () => setDownload(await call('models.downloading', {})))
    refresh()
    if (stage === 'done') announce({ topic: 'settings' })
    const timer = stage === 'downloading' || stage === 'testing' ? setInterval(refresh, POLL_MS) : undefined
    const stop = onChangeEvent(({ topic }) => topic === 'settings' && refresh())
    return () => {
      clearInterval(timer)
      stop()
    }
  }, [stage])
  return download
}

/** The download that is under way, or the last one. */
export function ModelDownload({ settings }: Pick<ReadSettings, 'settings'>): ReactNode {
  const download = useDownload()
  if (!download) return null
  const { model, stage, done, total, ms = 0, isEmbedding, error } = download
  const inUse = isEmbedding ? settings.embedding_model : settings.model
  const dismiss = (): Promise<void> => call('models.dismissDownload', {}).then(() => announce({ topic: 'settings' }))
  return (
    <div className="setting">
      <h3>Download</h3>
      <div className="row">
        <div className="stack grow">
          {stage === 'downloading' && (
            <>
              <div className="row figures">
                <code className="grow one-line">{model}</code>
                <span className="muted">
                  {total > 0 ? `${formatBytes(done)} of ${formatBytes(total)}` : 'Starting…'}
                </span>
              </div>
              <progress aria-label={`Downloading ${model}`} max={total || 1} value={done} />
            </>
          )}
          {stage === 'testing' && <Working>Loading it for a first answer…</Working>}
          {stage === 'done' && <Proof {...{ model, ms, inUse, isEmbedding }} />}
          {stage === 'failed' && (
            <Notice tone="error" action={<Button onClick={() => start(model)}>Try again</Button>}>
              {error}
            </Notice>
          )}
        </div>
        <IconButton icon={X} label={stage === 'downloading' ? 'Stop the download' : 'Dismiss'} onClick={dismiss} />
      </div>
    </div>
  )
}
