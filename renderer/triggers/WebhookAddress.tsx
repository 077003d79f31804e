import type { ReactNode } from 'react'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { showSettings } from '../settings/sections.ts'
import { Button } from '../ui/Button.tsx'

/** `linksToSettings` is left out in a dialog, which would stay over the view that it opened. */
export function WebhookAddress({ name, linksToSettings }: { name: string; linksToSettings?: boolean }): ReactNode {
  const { data } = useCall('server.state', {}, 'settings')
  // Without it, a request goes to whichever workspace is open when it comes.
  const query = `?workspace=${encodeURIComponent(useWorkspace()).replaceAll('%2F', '/')}`
  return (
    <div className="field">
      <div className="verbatim">{`POST ${data?.address ?? ''}/v1/webhooks/${encodeURIComponent(name)}${query}`}</div>
      <div className="row">
        <p className="field-help grow">
          {data?.address === null
            ? 'The app takes no requests until the HTTP API is switched on in Settings.'
            : 'Send the token from Settings › HTTP API with it. The body is the run’s input.'}
        </p>
        {linksToSettings && <Button onClick={() => showSettings('HTTP API')}>Open Settings</Button>}
      </div>
    </div>
  )
}
