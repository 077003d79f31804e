import { type ReactNode, useState } from 'react'
import { messageOf } from '#shared/errors.ts'
import { currentWorkspace } from '../core/location.ts'
import { useSaveSecret } from '../secrets/useSaveSecret.ts'
import { Button } from '../ui/Button.tsx'
import { type Labelling, Problems } from '../ui/Field.tsx'

interface PasteSecretProps {
  name: string
  labelling: Labelling
  /** Makes the value, for a secret that is ours to choose. It is used while nothing is pasted. */
  make?(): string
  onSet?(): void
}

/** Sets one of the workspace's secrets from within a dialog, which another dialog would replace. */
export function PasteSecret({ name, labelling, make, onSet }: PasteSecretProps): ReactNode {
  const [typed, setTyped] = useState('')
  const [fault, setFault] = useState<string>()
  const isMade = make !== undefined && typed.trim() === ''
  const { action, saveSecret } = useSaveSecret(isMade ? 'Make one' : 'Keep it')
  async function save(): Promise<void> {
    try {
      await saveSecret({ key: name, value: isMade ? make() : typed.trim(), workspace: currentWorkspace() })
      onSet?.()
    } catch (error) {
      setFault(messageOf(error))
    }
  }
  return (
    <>
      <div className="row">
        <input
          {...labelling}
          className="input mono"
          type="password"
          autoComplete="off"
          placeholder={make ? 'Paste one, or have one made' : 'Paste it here'}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return
            event.preventDefault()
            void save()
          }}
        />
        <Button onClick={save}>{action}</Button>
      </div>
      {fault && <Problems problems={[{ message: fault }]} />}
    </>
  )
}
