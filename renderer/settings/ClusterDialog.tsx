import { type ReactNode, useState } from 'react'
import { type ClusterSettings, clusterSettings } from '#shared/cluster.ts'
import { toName } from '#shared/flow/file/name.ts'
import { folderName, useWorkspace } from '../core/location.ts'
import { useSaveSecret } from '../secrets/useSaveSecret.ts'
import { Switch } from '../ui/choices.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { changeSetting } from './change.ts'

const SERVER = {
  address: { label: 'Temporal’s address', placeholder: '127.0.0.1:7233' },
  namespace: { label: 'Namespace', placeholder: 'default' },
}
const SHARED = {
  queue: { label: 'Queue', help: 'A name for this workspace, the same on every machine.' },
  store: { label: 'Store', placeholder: '/mnt/stepwell', help: 'A folder that every machine mounts.' },
}
const KEYS = ['api_key', 'encryption_key'] as const

interface ClusterDialogProps {
  cluster: ClusterSettings | undefined
  /** Where it is in the settings. */
  path: string[]
  onClose(): void
}

export function ClusterDialog({ cluster, path, onClose }: ClusterDialogProps): ReactNode {
  const usualQueue = toName(folderName(useWorkspace()))
  const { address = '', namespace = '', queue = usualQueue, store = '' } = cluster ?? {}
  const [typed, setTyped] = useState({ address, namespace, queue, store, api_key: '', encryption_key: '' })
  const [chosenTls, setTls] = useState(cluster?.tls)
  const [problems, setProblems] = useState<Partial<typeof typed>>({})
  const { action, saveSecret } = useSaveSecret('Save')
  const tls = chosenTls ?? Boolean(typed.api_key || cluster?.api_key)
  const keys = {
    api_key: { label: 'API key', look: 'secret', placeholder: cluster?.api_key ? 'As it is' : 'None' },
    encryption_key: {
      label: 'Encryption key',
      look: 'secret',
      placeholder: cluster?.encryption_key ? 'As it is' : 'None',
    },
  } as const

  async function save(): Promise<boolean> {
    const secretOf = (key: string): string => `cluster_${toName(typed.queue)}_${key}`
    const named = KEYS.flatMap((key) => {
      const mention = typed[key] ? `{secrets:${secretOf(key)}}` : cluster?.[key]
      return mention ? [[key, mention]] : []
    })
    const { data, error } = clusterSettings.safeParse({
      address: typed.address.trim() || SERVER.address.placeholder,
      namespace: typed.namespace.trim() || undefined,
      queue: typed.queue.trim(),
      store: typed.store.trim(),
      tls,
      ...Object.fromEntries(named),
    })
    setProblems(Object.fromEntries(error?.issues.map(({ path: [key], message }) => [key, `It ${message}`]) ?? []))
    if (!data) return false
    for (const key of KEYS) if (typed[key]) await saveSecret({ key: secretOf(key), value: typed[key] })
    await changeSetting(path, data)
    return true
  }

  return (
    <FormDialog title="The cluster" action={action} onSubmit={save} onClose={onClose}>
      <div className="pairs">
        <TextFields fields={SERVER} typed={typed} problems={problems} onChange={setTyped} />
      </div>
      <TextFields fields={SHARED} typed={typed} problems={problems} onChange={setTyped} />
      <div className="pairs">
        <TextFields fields={keys} typed={typed} onChange={setTyped} />
      </div>
      <p className="field-help">With an encryption key, which every machine needs, nobody else can read the runs.</p>
      <Switch label="Connect with TLS" checked={tls} onChange={setTls} />
    </FormDialog>
  )
}
