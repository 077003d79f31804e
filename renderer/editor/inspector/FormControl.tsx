import { Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ControlProps } from '../../controls/controls.tsx'
import { Button } from '../../ui/Button.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Problems } from '../../ui/Field.tsx'
import { FormEditor } from './FormEditor.tsx'
import { FormPreview } from './FormPreview.tsx'
import { StartFrom } from './StartFrom.tsx'

export function FormControl({ setting, path, binding }: ControlProps): ReactNode {
  return (
    <div className="field">
      <div className="row">
        <span className="field-label grow">{setting.label}</span>
        <StartFrom path={path} />
        <Button icon={Pencil} onClick={() => openDialog((close) => <FormEditor path={path} onClose={close} />)}>
          Edit
        </Button>
      </div>
      <FormPreview path={path} />
      <Problems problems={binding.problems} />
    </div>
  )
}
