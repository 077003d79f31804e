import type { ReactNode } from 'react'
import type { Failure as FailureData } from '#shared/errors.ts'
import { askForSecret } from '../secrets/SecretList.tsx'
import { ModelReplacement } from '../settings/ModelMenu.tsx'
import { SECTION_BEHIND, showSettings } from '../settings/sections.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

interface FailureProps {
  failure: FailureData
  onShowStep?(): void
  onGoOn?(): void
}

/** An error that a setting or a secret would mend comes with the way there. */
export function Failure({ failure, onShowStep, onGoOn }: FailureProps): ReactNode {
  const section = SECTION_BEHIND[failure.code]
  const unpriced = failure.code === 'price_unknown' ? [failure.details.model] : []
  const secret = failure.code === 'secret_not_set' && failure.details.name
  const buttons = (
    <>
      {failure.code === 'model_not_found' && <ModelReplacement {...failure.details} />}
      {section && <Button onClick={() => showSettings(section, unpriced)}>Open Settings</Button>}
      {secret && <Button onClick={() => askForSecret(secret)}>Set the secret</Button>}
      {onShowStep && <Button onClick={onShowStep}>Show the step</Button>}
      {onGoOn && <Button onClick={onGoOn}>Go on from the failure</Button>}
    </>
  )
  return (
    <Notice tone="error" action={buttons}>
      {failure.message}
    </Notice>
  )
}
