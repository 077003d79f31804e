import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { documentOf } from '../../flow/edit/document.ts'
import { applyEdits } from '../../flow/edit/edits.ts'
import { extractedShape } from '../../steps/extract.ts'
import { checkAnswer } from '../answer.ts'
import { checkForm } from '../check-form.ts'
import { DEFAULT_FORM, simpleForm } from '../form.ts'
import { READY_FORMS } from '../ready-forms.ts'
import { field, formWith, ORDER } from '../testing/forms.ts'
import * as change from './changes.ts'
import { correctingForm } from './correcting.ts'
import { hasOptions, OFFERED_TYPES } from './field-types.ts'
import { nameFault } from './names.ts'
import { optionLabel, outlineOf } from './outline.ts'

const ODD = ['', ' ', 'a/b', '~1', '0', 'root', 'buttons', 'approve', 'null', 'a: b', '# c', '"', 'a\nb', '/note']
const text = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 8 }), fc.string(), fc.constantFrom(...ODD))
const type = fc.constantFrom(...OFFERED_TYPES)
const wantedField = fc.record({
  first: type,
  type,
  name: text,
  label: text,
  help: text,
  isRequired: fc.boolean(),
  options: fc.array(text, { minLength: 1, maxLength: 3 }),
  opening: text,
})

const last = (form, list = 'entries') => outlineOf(form)[list].at(-1)

/** As a file holds it, and is read afresh. */
function throughFile(form) {
  const file = documentOf('nodes:\n  - id: ask\n    type: human_task\n')
  return documentOf(applyEdits(file, [{ type: 'set', path: ['nodes', 0, 'form'], value: form }]).text).data.nodes[0]
    .form
}

test('the builder reads back what it writes, with any text', async () => {
  const wanted = fc.record({
    fields: fc.array(wantedField, { minLength: 1, maxLength: 4 }),
    buttons: fc.array(fc.record({ name: text, label: text }), { maxLength: 2 }),
    words: text,
    from: fc.nat(),
    to: fc.nat(),
  })
  const property = fc.property(wanted, ({ fields, buttons, words, from, to }) => {
    let form = DEFAULT_FORM
    const expected = {
      entries: [{ name: 'note', type: 'longText' }],
      buttons: [{ name: 'approve' }, { name: 'reject' }],
    }
    function named(list, kind, name) {
      if (!nameFault(name, change.namesIn(form, kind))) form = change.withName(form, last(form, list), name)
      else return last(form, list).name
      return name
    }
    for (const { first, options, ...field } of fields) {
      form = change.addField(form, outlineOf(form), first)
      form = change.withRequired(form, last(form), field.isRequired)
      form = change.withType(form, last(form), field.type)
      form = change.withLabel(form, last(form), field.label)
      form = change.withHelp(form, last(form), field.help)
      form = change.withOpening(form, last(form).name, field.opening)
      if (hasOptions(field.type)) form = change.withOptions(form, last(form), options)
      const name = named('entries', 'field', field.name)
      expected.entries.push({ ...field, name, options: hasOptions(field.type) ? options : [] })
    }
    form = change.addText(form, outlineOf(form))
    form = change.withLabel(form, last(form), words)
    expected.entries.push({ kind: 'text', label: words })
    for (const { name, label } of buttons) {
      form = change.addButton(form, outlineOf(form))
      form = change.withLabel(form, last(form, 'buttons'), label)
      expected.buttons.push({ name: named('buttons', 'button', name), label })
    }
    const { length } = expected.entries
    form = change.moved(form, outlineOf(form).entries, from % length, to % length)
    expected.entries.splice(to % length, 0, ...expected.entries.splice(from % length, 1))

    expect(outlineOf(throughFile(form))).toMatchObject(expected)
    expect(checkForm(form)).toEqual([])
    while (outlineOf(form).entries.length > 0) form = change.removed(form, outlineOf(form), last(form))
    while (outlineOf(form).buttons.length > 0) form = change.removed(form, outlineOf(form), last(form, 'buttons'))
    expect(form).toEqual({ components: [{ id: 'root', component: 'Column', children: [] }], data: {} })
  })
  await fc.assert(property, { seed: 21, numRuns: 60 })
})

test('what it cannot show is kept, and goes only as a whole', () => {
  const outline = outlineOf(ORDER)
  expect(outline.entries).toMatchObject([{ kind: 'other', label: 'List “lines”' }])
  const added = change.addField(ORDER, outline, 'date')
  const swapped = change.moved(added, outlineOf(added).entries, 1, 0)
  expect(change.removed(swapped, outlineOf(swapped), outlineOf(swapped).entries[0])).toEqual(ORDER)
  expect(checkForm(change.removed(ORDER, outline, outline.entries[0]))).toEqual([])
  expect(outlineOf({ components: [{ id: 'root', component: 'Tabs', tabs: [] }] })).toBeUndefined()
})

test('a field keeps its other checks and keys, and they follow its name', () => {
  const check = (path) => ({ call: 'numeric', args: { value: { path }, max: 9 }, message: 'At most 9' })
  let form = formWith([field('TextField', { weight: 2, checks: [check('/x')] })], { x: 1 })
  form = change.withRequired(form, last(form), true)
  form = change.withName(form, last(form), 'count')
  expect(last(form)).toMatchObject({ isRequired: true, otherChecks: ['At most 9'], opening: 1 })
  expect(change.withRequired(form, last(form), false).components[1]).toEqual(
    field('TextField', { id: 'count', weight: 2, value: { path: '/count' }, checks: [check('/count')] }),
  )
})

test.each(READY_FORMS)('it shows all of $label', ({ form }) => {
  expect(new Set(outlineOf(form).entries.map(({ kind }) => kind))).toEqual(new Set(['field']))
})

test.each(OFFERED_TYPES)('a required %s refuses an empty answer', (type) => {
  const empty = simpleForm({ ok: 'OK' })
  const form = change.addField(empty, outlineOf(empty), type)
  expect(checkAnswer(form, { action: 'ok', data: {} })).toHaveProperty('values')
  expect(checkAnswer(change.withRequired(form, last(form), true), { action: 'ok', data: {} })).toHaveProperty('faults')
})

test('an option with a value of its own keeps it under a new label', () => {
  const option = change.relabelled({ label: 'Low', value: 'low' }, 'Later')
  expect([optionLabel(option), option.value, change.relabelled(7, '19')]).toEqual(['Later', 'low', 19])
})

test('a form for an Extract has a field of the right type for each plain value', () => {
  const shape = extractedShape([
    { name: 'due date', type: 'date' },
    { name: 'netTotal', type: 'number' },
    { name: 'approve', type: 'boolean' },
    { name: 'action', options: ['pay', 'hold'] },
    { name: 'lines', type: 'list' },
  ])
  const form = correctingForm(shape, ['incoming', 'data'])
  expect(checkForm(form)).toEqual([])
  expect(outlineOf(form).entries).toMatchObject([
    { label: 'Due date', type: 'date', opening: '{{ incoming.data["due date"] }}' },
    { label: 'Net total', type: 'number' },
    { label: 'Approve', type: 'tick' },
    { name: 'action_2', type: 'choice', options: ['pay', 'hold'], opening: '{{ incoming.data.action }}' },
  ])
  expect(form.data.lines).toBe('{{ incoming.data.lines }}')
})
