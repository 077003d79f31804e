import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Tip } from './Tip.tsx'

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger'
  icon?: LucideIcon
}

export function Button({ look = 'plain', icon: Icon, className = '', children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  )
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon
  label: string
  keys?: string
}

export function IconButton({ label, keys, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tip text={label} keys={keys}>
      <Button look="quiet" className="icon" aria-label={label} {...rest} />
    </Tip>
  )
}
