import type { ReactNode } from 'react'
import { type ControlProps, ToggleControl, Typed } from '../../controls/controls.tsx'
import { ValueControl } from '../../controls/ValueControl.tsx'

// An action step's operation, its arguments and its pages.

export function OperationControl({ setting, binding }: ControlProps): ReactNode {
  return <Typed wording={setting} binding={binding} look="mono" />
}

export function OperationArgumentsControl(props: ControlProps): ReactNode {
  return <ValueControl {...props} setting={{ ...props.setting, control: 'entries' }} />
}

export const AllPagesControl = ToggleControl
