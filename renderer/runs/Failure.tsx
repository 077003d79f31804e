import type { ReactNode } from 'react'
import { sectionBehind, showSettings } from '../settings/sections.ts'
import { missingSecretIn } from '../studio/keeping.ts'
import { askForSecret } from '../studio/SecretList.tsx'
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
