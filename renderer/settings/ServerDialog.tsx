import { type ReactNode, useState } from 'react'
import { toName } from '#shared/flow/file/name.ts'
import { isHosted, LOCAL_SERVERS, PLAIN_SERVER } from '#shared/providers.ts'
import { FormDialog } from '../ui/FormDialog.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { changeSetting, type ReadSettings } from './change.ts'
import { addressProblem, SOME_ADDRESS } from './ProviderAddress.tsx'

const FIELDS = {
  address: {
    label: 'Address',
    placeholder: SOME_ADDRESS,
    help: `${LOCAL_SERVERS.map(({ label }) => label).join(', ')}, or any service that speaks OpenAI’s format.`,
  },
  model: { label: 'Model', help: 'As the server names it. Leave it empty to choose from its list afterwards.' },
  name: { label: 'Name', placeholder: 'local', help: 'What workflows call this provider.' },
}

export function ServerDialog({ settings, onClose }: Pick<ReadSettings, 'settings'> & { onClose(): void }): ReactNode {
  const [typed, setTyped] = useState({ address: '', model: '', name: '' })
  const [wasTried, setTried] = useState(false)
  const name = toName(typed.name) || FIELDS.name.placeholder
  const [address, model] = [typed.address.trim(), typed.model.trim()]
  const isTaken = isHosted(name) || Object.hasOwn(settings.providers, name)
  const problems = {
    address: addressProblem(PLAIN_SERVER, address),
    name: isTaken ? `There is already a provider called ${name}. Give this one another name.` : undefined,
  }
  async function add(): Promise<boolean> {
    setTried(true)
    if (problems.address || problems.name) return false
    await changeSetting(['providers', name], { type: PLAIN_SERVER, base_url: address })
    if (model) await changeSetting(['model'], `${name}/${model}`)
    return true
  }
  return (
    <FormDialog title="Add a model server" action="Add" onSubmit={add} onClose={onClose}>
      <TextFields fields={FIELDS} typed={typed} problems={wasTried ? problems : {}} onChange={setTyped} />
    </FormDialog>
  )
}
