import type { ReactNode } from 'react'
import { secretVariable } from '#shared/secrets.ts'
import { secretNamedBy } from '#shared/triggers/secret-key.ts'
import { type ControlProps, Typed } from '../controls/controls.tsx'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { Field } from '../ui/Field.tsx'
import { PasteSecret } from './PasteSecret.tsx'

/** Undefined until that is known. */
export function useIsSecretSet(name: string | undefined): boolean | undefined {
  const { data } = useCall('secrets.list', { workspace: useWorkspace() }, 'workflows', 'settings')
  return data?.some((secret) => name !== undefined && secretVariable(secret.name) === secretVariable(name))
}

/** For a `secretKey`. */
export function SecretField({ setting, binding }: ControlProps): ReactNode {
  const name = secretNamedBy(String(binding.value ?? ''))
  const isSet = useIsSecretSet(name)
  return (
    <>
      <Typed wording={{ placeholder: '{secrets:name}', ...setting }} binding={binding} look="mono" />
      {name && isSet === false && (
        <Field label={`The value of ${name}`} help="It goes to the system keychain.">
          {(labelling) => <PasteSecret name={name} labelling={labelling} />}
        </Field>
      )}
    </>
  )
}
