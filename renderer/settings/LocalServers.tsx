import { type ReactNode, useState } from 'react'
import { unusedName } from '#shared/flow/file/name.ts'
import { LOCAL_SERVERS, providerDefinitions } from '#shared/providers.ts'
import type { FoundServer } from '#shared/studio.ts'
import { allOf, counted } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Notice } from '../ui/Notice.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { askWhatToDownload } from './ModelDownload.tsx'

const SOUGHT = allOf(LOCAL_SERVERS.map(({ label }) => label))
/** The one to recommend, since Stepwell can fetch a model for it. */
const EASIEST = Object.values(providerDefinitions).find(({ downloads }) => downloads)

interface LocalProps {
  settings: ReadSettings['settings']
  onUsed(): void
}

function Found({ server, settings: { providers }, onUsed }: LocalProps & { server: FoundServer }): ReactNode {
  const { label, type, address, models } = server
  const [model, setModel] = useState(models[0])
  async function add(): Promise<string> {
    const isThere = (name: string): boolean =>
      URL.parse(providers[name]?.base_url ?? '')?.origin === new URL(address).origin
    const known = Object.keys(providers).find(isThere)
    const name = known ?? unusedName(server.name, new Set(Object.keys(providers)))
    if (!known) await changeSetting(['providers', name], { type, base_url: address })
    return name
  }
  async function use(): Promise<void> {
    await changeSetting(['model'], `${await add()}/${model}`)
    onUsed()
  }
  async function download(): Promise<void> {
    askWhatToDownload(await add(), type)
    onUsed()
  }
  const getOne = providerDefinitions[type].downloads && (
    <Button look="primary" onClick={download}>
      Download a model
    </Button>
  )
  return (
    <div className="setting">
      <h3>{label}</h3>
      {model === undefined ? (
        <Notice action={getOne}>
          It is running, but has no model yet.{!getOne && ` Get one in ${label}, and look again.`}
        </Notice>
      ) : (
        <div className="row picker">
          <span className="muted figures">Found, with {counted(models.length, 'model')}</span>
          <Select
            aria-label={`Models of ${label}`}
            value={model}
            choices={models.map((value) => ({ value, label: value }))}
            onChange={setModel}
          />
          <Button look="primary" aria-label={`Use ${label}`} onClick={use}>
            Use
          </Button>
        </div>
      )}
    </div>
  )
}

/** Looks for them as it appears, so it is drawn only once the person has asked. */
export function LocalServers(props: LocalProps): ReactNode {
  const { data: servers, error } = useCall('models.find', {})
  if (error) return <Notice tone="error">{error}</Notice>
  if (!servers) return <Notice>Looking for {SOUGHT}…</Notice>
  if (servers.length > 0) return servers.map((server) => <Found key={server.name} server={server} {...props} />)
  const link = (
    <a className="button plain" href={EASIEST?.downloads?.program} target="_blank" rel="noreferrer">
      Get {EASIEST?.label}
    </a>
  )
  return (
    <Notice action={link}>
      None of {SOUGHT} is running here. {EASIEST?.label} is free: install it, start it and look again. You can then
      download a model from this page.
    </Notice>
  )
}
