import { type ReactNode, useState } from 'react'
import { unusedName } from '#shared/flow/file/name.ts'
import { LOCAL_SERVERS } from '#shared/providers.ts'
import type { FoundServer } from '#shared/studio.ts'
import { allOf, counted } from '#shared/wording.ts'
import { useCall } from '../core/api.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Notice } from '../ui/Notice.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

const SOUGHT = allOf(LOCAL_SERVERS.map(({ label }) => label))

interface LocalProps {
  settings: ReadSettings['settings']
  onUsed(): void
}

function Found({ server, settings: { providers }, onUsed }: LocalProps & { server: FoundServer }): ReactNode {
  const { label, type, address, models } = server
  const [model, setModel] = useState(models.find((name) => !/embed/i.test(name)) ?? models[0])
  async function use(): Promise<void> {
    const known = Object.keys(providers).find((name) => providers[name]?.base_url === address)
    const name = known ?? unusedName(server.name, new Set(Object.keys(providers)))
    if (!known) await changeSetting(['providers', name], { type, base_url: address })
    await changeSetting(['model'], `${name}/${model}`)
    onUsed()
  }
  return (
    <div className="setting">
      <h3>{label}</h3>
      {model === undefined ? (
        <Notice>It is running, but has no model yet. Get one in {label}, and look again.</Notice>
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
  return (
    <Notice tone="warning">
      None of {SOUGHT} answers on its usual port. Start one and look again, or add it by its address.
    </Notice>
  )
}
