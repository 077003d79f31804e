import { Check, ChevronDown } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'
import type { Labelling } from './Field.tsx'
import { Menu } from './Menu.tsx'
import './check-menu.css'

interface CheckMenuProps extends Labelling {
  names: readonly string[]
  ticked: readonly string[]
  /** Shown in place of the ticked names. */
  placeholder?: string
  onChange(ticked: string[]): void
  /** More items, under the boxes. */
  children?: ReactNode
}

/** A drop-down of check boxes. A ticked name that is none of `names` is listed too, so that it can be unticked. */
export function CheckMenu({ names, ticked, placeholder, onChange, children, ...labelling }: CheckMenuProps): ReactNode {
  const all = [...new Set([...names, ...ticked])]
  const trigger = (
    <button {...labelling} type="button" className="input row check-menu">
      <span className={`grow one-line ${placeholder ? 'muted' : ''}`}>{placeholder ?? ticked.join(', ')}</span>
      <ChevronDown />
    </button>
  )
  return (
    <Menu align="start" trigger={trigger}>
      {all.map((name) => (
        <DropdownMenu.CheckboxItem
          key={name}
          className="menu-item check-item"
          checked={ticked.includes(name)}
          onSelect={(event) => event.preventDefault()}
          onCheckedChange={(isOn) => onChange(isOn ? [...ticked, name] : ticked.filter((other) => other !== name))}
        >
          <span className="box">
            <Check />
          </span>
          {name}
        </DropdownMenu.CheckboxItem>
      ))}
      {all.length > 0 && children && <hr />}
      {children}
    </Menu>
  )
}
