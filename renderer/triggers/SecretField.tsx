import type { ReactNode } from 'react'
import { secretVariable } from '#shared/secrets.ts'
import { secretNamedBy } from '#shared/triggers/secret-key.ts'
import { type ControlProps, Typed } from '../controls/controls.tsx'
import { useCall } from '../core/api.ts'
import { useWorkspace } from '../core/location.ts'
import { askForSecret } from '../secrets/SecretList.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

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
        <Notice tone="warning" action={<Button onClick={() => askForSecret(name)}>Set it</Button>}>
          The secret {name} is not set.
        </Notice>
      )}
    </>
  )
}
