import type { ReactNode } from 'react'
import { MODE_CHOICES } from '#shared/permissions/modes.ts'
import { ruleFault } from '../controls/controls.tsx'
import { announce, call } from '../core/api.ts'
import { folderName, useWorkspace } from '../core/location.ts'
import { Options } from '../ui/choices.tsx'
import { Chips, WordList } from '../ui/WordList.tsx'
import { changeSetting, type ReadSettings } from './change.ts'

const RULE_LISTS = [
  { key: 'allow', label: 'Allow', help: 'Done without asking.', placeholder: 'write(briefs/**)' },
  { key: 'ask', label: 'Always ask', help: 'Asked about in every mode.', placeholder: 'write(*.md)' },
  { key: 'deny', label: 'Deny', help: 'Refused in every mode.', placeholder: 'read(private/**)' },
] as const

export function Permissions({ settings, here, approvals }: ReadSettings): ReactNode {
  const workspace = useWorkspace()
  async function forget(effect: string): Promise<void> {
    await call('settings.forgetApproval', { workspace, effect })
    announce({ topic: 'settings' })
  }
  return (
    <>
      <div className="field">
        <Options
          label={`The mode of ${folderName(workspace)}`}
          value={here.mode}
          choices={MODE_CHOICES}
          onChange={(mode) => changeSetting(['workspaces', here.key, 'mode'], mode)}
        />
        <p className="field-help">This is the limit: a workflow here that asks for a looser mode runs in this one.</p>
      </div>
      <div className="rule-lists">
        {RULE_LISTS.map(({ key, ...wording }) => (
          <WordList
            key={key}
            {...wording}
            words={settings.permissions[key]}
            faultOf={ruleFault}
            onChange={(rules) => changeSetting(['permissions', key], rules)}
          />
        ))}
      </div>
      <section className="field" aria-label="Always allowed">
        <h3 className="field-label">Always allowed in {folderName(workspace)}</h3>
        <Chips words={approvals} onRemove={forget} />
        {approvals.length === 0 && (
          <p className="field-help">What you approve with “Always allow” is listed here, to take back.</p>
        )}
      </section>
    </>
  )
}
