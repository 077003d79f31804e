import { type ReactNode, useId, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { isOwnAddress, type ProviderType, providerDefinitions } from '#shared/providers.ts'
import { Notes } from '../ui/Field.tsx'
import { CommitInput } from '../ui/typing.tsx'
import { changeSetting } from './change.ts'

export const SOME_ADDRESS = 'http://127.0.0.1:8080/v1'

/** What is wrong with an address as it was typed, if anything is. */
export function addressProblem(type: ProviderType, address: string): string | undefined {
  const { ownAddress } = providerDefinitions[type].hosting ?? {}
  if (ownAddress) return isOwnAddress(type, address) ? undefined : `This needs an address such as ${ownAddress}.`
  const url = /^https?:\/\/\S+$/i.test(address) && URL.parse(address)
  if (!url) return `This needs an address that begins with http:// or https://, such as ${SOME_ADDRESS}.`
  const [tail] = /\/(chat\/completions|models)\/?$/.exec(url.pathname) ?? []
  return tail && `Leave out ${tail}, which Stepwell adds.`
}

interface ProviderAddressProps {
  provider: string
  label: string
  type: ProviderType
  value: string | undefined
  autoFocus?: boolean
}

export function ProviderAddress({ provider, label, type, value = '', autoFocus }: ProviderAddressProps): ReactNode {
  const [problem, setProblem] = useState<string>()
  const notes = useId()
  async function commit(address: string): Promise<boolean> {
    const found =
      addressProblem(type, address) ??
      (await changeSetting(['providers', provider, 'base_url'], address).then(() => undefined, messageOf))
    setProblem(found)
    return found === undefined
  }
  return (
    <div className="stack grow">
      <CommitInput
        className="mono"
        aria-label={`Address of ${label}`}
        aria-invalid={problem !== undefined}
        aria-describedby={notes}
        autoFocus={autoFocus}
        placeholder={providerDefinitions[type].hosting?.ownAddress ?? 'Its usual address'}
        value={value}
        onCommit={commit}
        onRetype={() => setProblem(undefined)}
      />
      <Notes id={notes} problems={problem ? [{ message: problem }] : []} />
    </div>
  )
}
