import type { ReactNode } from 'react'
import type { ShownValue } from '#shared/api.ts'
import { call, useCall } from '../core/api.ts'
import { toast } from '../ui/toasts.tsx'
import { ValueView } from './ValueView.tsx'

interface Place {
  run: string
  path: string
  side: 'input' | 'output'
}

export function Side({ value, ...place }: Place & { value: ShownValue | null | undefined }): ReactNode {
  async function copy(): Promise<void> {
    await call('desktop.copyValue', place)
    toast({ message: `The ${place.side} is copied.` })
  }
  return (
    value && (
      <ValueView label={place.side === 'input' ? 'Input' : 'Output'} run={place.run} value={value} onCopy={copy} />
    )
  )
}

/** A step's input or its output alone. */
export function StepSide({ run, path, side }: Place): ReactNode {
  return <Side run={run} path={path} side={side} value={useCall('runs.step', { run, path }).data?.[side]} />
}
