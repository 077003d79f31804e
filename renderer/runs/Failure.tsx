import type { ReactNode } from 'react'
import { askForSecret } from '../secrets/SecretList.tsx'
import { missingSecretIn } from '../secrets/useSaveSecret.ts'
import { sectionBehind, showSettings } from '../settings/sections.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

interface FailureProps {
  error: string
  onShowStep?(): void
  onGoOn?(): void
}

/** An error that a setting or a secret would mend comes with the way there. */
export function Failure({ error, onShowStep, onGoOn }: FailureProps): ReactNode {
  const [section, secret] = [sectionBehind(error), missingSecretIn(error)]
  const buttons = (
    <>
      {section && <Button onClick={() => showSettings(section)}>Open Settings</Button>}
      {secret && <Button onClick={() => askForSecret(secret)}>Set the secret</Button>}
      {onShowStep && <Button onClick={onShowStep}>Show the step</Button>}
      {onGoOn && <Button onClick={onGoOn}>Go on from the failure</Button>}
    </>
  )
  return (
    <Notice tone="error" action={buttons}>
      {error}
    </Notice>
  )
}
