import { Tooltip } from 'radix-ui'
import type { FocusEvent, ReactNode } from 'react'

interface TipProps {
  text: string
  keys?: string
  side?: 'top' | 'right' | 'bottom'
  isOff?: boolean
  children: ReactNode
}

/** Focus that a closing dialog hands back is no request for a tooltip. */
function onlyByTab(event: FocusEvent): void {
  if (!event.relatedTarget) event.preventDefault()
}

export function Tip({ text, keys, side = 'bottom', isOff, children }: TipProps): ReactNode {
  return (
    <Tooltip.Provider delayDuration={500} disableHoverableContent>
      <Tooltip.Root>
        <Tooltip.Trigger asChild onFocus={onlyByTab}>
          {children}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content className="tooltip" hidden={isOff} side={side} sideOffset={6} collisionPadding={8}>
            {text}
            {keys && <kbd>{keys}</kbd>}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  )
}
