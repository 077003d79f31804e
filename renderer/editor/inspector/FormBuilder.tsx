import { Pilcrow, Plus } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { addButton, addField, addText, moved, removed } from '#shared/forms/builder/changes.ts'
import { type Entry, outlineOf } from '#shared/forms/builder/outline.ts'
import type { Form } from '#shared/forms/form.ts'
import type { KeyPath } from '#shared/value.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { FormEntry } from './FormEntry.tsx'
import { useForm } from './form-binding.ts'

type ListName = 'entries' | 'buttons'
/** An entry goes by its place, since its id changes with its name. */
type Place = { list: ListName; index: number }

const isAt = (place: Place | undefined, list: ListName, index: number): boolean =>
  place?.list === list && place.index === index

export default function FormBuilder({ path, onShowJson }: { path: KeyPath; onShowJson(): void }): ReactNode {
  const { form, write } = useForm(path)
  const outline = form && outlineOf(form)
  const [open, setOpen] = useState<Place>()
  const [added, setAdded] = useState<Place>()
  const [dragged, setDragged] = useState<Place>()
  const [focus, setFocus] = useState<Place & { on: string }>({ list: 'entries', index: 0, on: 'input' })
  const element = useRef<HTMLDivElement>(null)

  useEffect(() => {
    const list = element.current?.querySelector(`[data-list=${focus.list}]`)
    const control = list?.querySelectorAll('.form-entry')[focus.index]?.querySelector<HTMLElement>(focus.on)
    const target = control ?? list?.querySelector<HTMLElement>(':scope > button, :scope > .row > button')
    target?.focus()
    if (target instanceof HTMLInputElement) target.select()
  }, [focus])

  if (!form || !outline) {
    return (
      <div>
        <Notice tone="warning" action={<Button onClick={onShowJson}>Show the JSON</Button>}>
          {form
            ? 'This form is not laid out as one column, so it is edited as JSON.'
            : 'The form’s JSON is not finished. Mend it, or undo the last change.'}
        </Notice>
      </div>
    )
  }

  function change(next: Form, thenFocus: Place & { on: string }, isAddition = false): void {
    write(next)
    setAdded(isAddition ? thenFocus : undefined)
    setOpen(isAddition && thenFocus.list === 'entries' ? thenFocus : undefined)
    setFocus(thenFocus)
  }

  const add = (next: Form, list: ListName): void =>
    change(next, { list, index: outline[list].length, on: 'input, textarea, [contenteditable]' }, true)

  const rowsOf = (list: ListName, entries: Entry[] = outline[list]): ReactNode => {
    function move(from: number, to: number): void {
      if (form && entries[to] && from !== to)
        change(moved(form, entries, from, to), { list, index: to, on: '.form-grip' })
    }
    return (
      <ol>
        {[...entries.entries()].map(([index, entry]) => (
          <FormEntry
            key={index}
            {...{ path, form, outline, entry, write }}
            isNew={isAt(added, list, index)}
            isOpen={isAt(open, list, index)}
            onToggle={() => setOpen(isAt(open, list, index) ? undefined : { list, index })}
            onMove={(by) => move(index, index + by)}
            onDrag={(isDragged) => setDragged(isDragged ? { list, index } : undefined)}
            onDrop={dragged?.list === list ? () => move(dragged.index, index) : undefined}
            onRemove={() => change(removed(form, outline, entry), { list, index, on: '.form-grip' })}
          />
        ))}
      </ol>
    )
  }

  return (
    <div ref={element} className="form-builder">
      <section aria-label="Fields" data-list="entries">
        <h3 className="eyebrow">Fields</h3>
        {rowsOf('entries')}
        <div className="row">
          <Button icon={Plus} onClick={() => add(addField(form, outline, 'text'), 'entries')}>
            Add a field
          </Button>
          <Button look="quiet" icon={Pilcrow} onClick={() => add(addText(form, outline), 'entries')}>
            Add words to read
          </Button>
        </div>
      </section>
      <section aria-label="Buttons" data-list="buttons">
        <h3 className="eyebrow">Buttons</h3>
        {rowsOf('buttons')}
        <Button icon={Plus} onClick={() => add(addButton(form, outline), 'buttons')}>
          Add a button
        </Button>
      </section>
    </div>
  )
}
