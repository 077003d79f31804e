import { ExternalLink } from 'lucide-react'
import type { ReactNode } from 'react'
import { call, useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import { Appearance } from './Appearance.tsx'
import { Budget } from './Budget.tsx'
import { Cluster } from './Cluster.tsx'
import { History } from './History.tsx'
import { Hooks } from './Hooks.tsx'
import { HttpApi } from './HttpApi.tsx'
import { Mail } from './Mail.tsx'
import { Models } from './Models.tsx'
import { Permissions } from './Permissions.tsx'
import { Phone } from './Phone.tsx'
import { Prices } from './Prices.tsx'
import { Scans } from './Scans.tsx'
import { useWantedSection } from './sections.ts'
import { Web } from './Web.tsx'
import './settings.css'

const SECTIONS = {
  Models,
  Prices,
  Budget,
  Permissions,
  Web,
  Mail,
  Phone,
  Scans,
  'Webhooks and forms': Hooks,
  'HTTP API': HttpApi,
  Cluster,
  Appearance,
  History,
}

function scrollToIfWanted(element: HTMLElement | null): void {
  if (!element || element.ariaLabel !== useWantedSection.getState().section) return
  useWantedSection.setState({ section: undefined })
  element.scrollIntoView()
}

export function SettingsView(): ReactNode {
  const { data, error } = useCall('settings.read', { workspace: useWorkspace() }, 'settings', 'tasks')
  return (
    <>
      <header className="bar">
        <h1 className="grow">Settings</h1>
        <Button icon={ExternalLink} title={data?.file} onClick={() => call('desktop.showSettingsFile', {})}>
          Open settings.yaml
        </Button>
      </header>
      <div className="page stack settings">
        {error && <Notice tone="error">{error}</Notice>}
        {data?.problem && <Notice tone="error">{data.problem} Nothing runs until this is mended.</Notice>}
        {data?.settings &&
          Object.entries(SECTIONS).map(([title, Section]) => (
            <section key={title} ref={scrollToIfWanted} aria-label={title}>
              <h2>{title}</h2>
              <div className="sheet stack">
                <Section {...data} />
              </div>
            </section>
          ))}
      </div>
    </>
  )
}
