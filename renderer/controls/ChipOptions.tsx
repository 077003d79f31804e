import { Code, Replace, Trash2 } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, type RefObject, useId } from 'react'
import type { Span } from '#shared/assist/chip-text.ts'
import { type DataType, fieldAt, titlesAt } from '#shared/assist/data-fields.ts'
import { type Chip, type Format, readChip, writeChip } from '#shared/expr/chips.ts'
import { labelOf } from '#shared/expr/labels.ts'
import { plainNumber } from '#shared/plain-number.ts'
import type { KeyPath } from '#shared/value.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/choices.tsx'
import { Field } from '../ui/Field.tsx'
import { useTyping } from '../ui/typing.tsx'
import type { ChipEditor } from './chip-editor.ts'
import { FieldPicker } from './FieldPicker.tsx'
import { useSite } from './site.ts'
import { ValuePreview } from './ValuePreview.tsx'

const DATES = {
  'yyyy-MM-dd': '2027-01-31',
  'd MMMM yyyy': '31 January 2027',
  'MMMM d, yyyy': 'January 31, 2027',
  'dd/MM/yyyy': '31/01/2027',
  'MM/dd/yyyy': '01/31/2027',
  'EEEE d MMMM': 'Sunday 31 January',
  'yyyy-MM-dd HH:mm': '2027-01-31 08:30',
  'HH:mm': '08:30',
}

/** Each with the types that it makes sense for. */
const FORMATS: { format: Format; label: string; types: DataType[] }[] = [
  ...Object.entries(DATES).map(([pattern, label]) => ({
    format: { kind: 'date', pattern } as const,
    label: `Date: ${label}`,
    types: ['date' as const],
  })),
  ...[0, 1, 2, 3].map((places) => ({
    format: { kind: 'decimals', places } as const,
    label: `Number: ${(1234.5678).toFixed(places)}`,
    types: ['number' as const],
  })),
  { format: { kind: 'count' }, label: 'How many', types: ['list'] },
]

const keyOf = (format: Format | undefined): string => (format ? Object.values(format).join(': ') : '')

interface ChipOptionsProps {
  chip: Span
  path: KeyPath
  /** The setting is one bare expression, which has no use for a format. */
  isBare: boolean
  anchor: RefObject<HTMLElement | null>
  editor: ChipEditor
  onClose(): void
}

function Formatting({ chip, type, onChange }: { chip: Chip; type: DataType; onChange(chip: Chip): void }): ReactNode {
  // Text with no sample may be either.
  const fitting = FORMATS.filter(
    ({ types }) => type === 'unknown' || (type === 'text' && types[0] !== 'list') || types.includes(type),
  )
  const choices = [
    { value: '', label: 'As it is' },
    ...fitting.map(({ format, label }) => ({ value: keyOf(format), label })),
  ]
  const fallback = useTyping(
    chip.fallback,
    {
      format: (value) => `${value ?? ''}`,
      parse: (text) => (type === 'number' && !chip.format ? plainNumber(text) : undefined) ?? (text || undefined),
    },
    (value) => onChange({ ...chip, fallback: value as Chip['fallback'] }),
  )
  return (
    <div className="chip-formatting" data-shares-undo>
      <Field label="Format">
        {(labelling) => (
          <Select
            {...labelling}
            value={keyOf(chip.format)}
            choices={choices}
            onChange={(key) =>
              onChange({ ...chip, format: FORMATS.find(({ format }) => keyOf(format) === key)?.format })
            }
          />
        )}
      </Field>
      <Field label="If it is empty">
        {(labelling) => (
          <input
            {...labelling}
            className="input"
            placeholder="Use instead"
            value={fallback.text}
            onChange={({ target }) => fallback.type(target.value)}
          />
        )}
      </Field>
    </div>
  )
}

/** What opens on a chip: its value, its format and its fallback. */
export function ChipOptions({ chip: span, path, isBare, anchor, editor, onClose }: ChipOptionsProps): ReactNode {
  const id = useId()
  const site = useSite(path)
  const chip = readChip(span.source)
  function editAsText(): void {
    onClose()
    editor.editAsText(span)
  }
  if (!chip) return null

  const label = labelOf(chip.path, titlesAt(site))
  const change = (next: Chip): void => editor.replace(span, writeChip(next))
  function remove(): void {
    onClose()
    editor.replace(span, undefined)
  }
  return (
    <Popover.Root open onOpenChange={onClose} modal>
      <Popover.Anchor virtualRef={anchor as RefObject<HTMLElement>} />
      <Popover.Portal>
        <Popover.Content
          className="menu chip-options"
          aria-label={label}
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            event.preventDefault()
            editor.focus()
          }}
        >
          <strong className="one-line">{label}</strong>
          <ValuePreview id={id} path={path} value={span.source} evaluation="expression" hidesFault={false} />
          {!isBare && <Formatting chip={chip} type={fieldAt(site, chip.path)?.type ?? 'unknown'} onChange={change} />}
          <div className="row">
            <FieldPicker path={path} onPick={(field) => change({ ...chip, path: field.path })}>
              <Button icon={Replace}>Change</Button>
            </FieldPicker>
            <Button icon={Code} onClick={editAsText}>
              Edit as text
            </Button>
            <span className="grow" />
            <IconButton icon={Trash2} label="Remove" onClick={remove} />
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
