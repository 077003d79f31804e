import type { ReactNode } from 'react'
import { Switch } from '../ui/choices.tsx'
import { WordList } from '../ui/WordList.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

const HOST_LISTS = [
  {
    key: 'allow_domains',
    label: 'Allowed hosts',
    help: 'Reached without asking, subdomains too.',
    placeholder: 'api.example.com',
  },
  { key: 'deny_domains', label: 'Denied hosts', help: 'Refused in every mode.', placeholder: 'example.org' },
] as const

function hostFault(host: string): string | undefined {
  return /[\s,;]/.test(host) ? 'Add one host at a time, such as api.example.com.' : undefined
}

export function Web({ settings: { web } }: ReadSettings): ReactNode {
  return (
    <>
      <Switch
        label="Workflows may use the web"
        checked={web.enabled}
        onChange={(isOn) => changeSetting(['web', 'enabled'], isOn)}
      />
      <Switch
        label="Private addresses too"
        help="This machine and its local network. Your own model and mail servers do not need this."
        checked={web.allow_private}
        onChange={(isOn) => changeSetting(['web', 'allow_private'], isOn)}
      />
      <div className="pairs">
        {HOST_LISTS.map(({ key, ...wording }) => (
          <WordList
            key={key}
            {...wording}
            words={web[key]}
            faultOf={hostFault}
            onChange={(hosts) => changeSetting(['web', key], hosts)}
          />
        ))}
      </div>
    </>
  )
}
