import type { LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'

interface MenuProps {
  trigger: ReactNode
  align?: 'start' | 'end'
  children: ReactNode
}

export function Menu({ trigger, align = 'end', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}

interface MenuItemProps {
  icon?: LucideIcon
  danger?: boolean
  className?: string
  onSelect(): void
  children: ReactNode
}

export function MenuItem({ icon: Icon, danger, className = '', onSelect, children }: MenuItemProps): ReactNode {
  return (
    <DropdownMenu.Item className={`menu-item ${danger ? 'danger' : ''} ${className}`} onSelect={onSelect}>
      {Icon && <Icon />}
      {children}
    </DropdownMenu.Item>
  )
}
