import type { JsonObject } from '../value.ts'
import { DEFAULT_FORM, type Form, simpleForm } from './form.ts'
import { SINGLE_CHOICE } from './standard.ts'

function check(call: string, args: JsonObject, message: string): JsonObject {
  return { condition: { call, args }, message }
}

const note = {
  id: 'note',
  component: 'TextField',
  label: 'Note',
  variant: 'longText',
  value: { path: '/note' },
  checks: [check('required', { value: { path: '/note' } }, 'Write a note.')],
}

const amount = {
  id: 'amount',
  component: 'TextField',
  label: 'Amount',
  variant: 'number',
  value: { path: '/amount' },
  checks: [check('numeric', { value: { path: '/amount' }, min: 0 }, 'Enter 0 or more.')],
}

const choice = {
  id: 'choice',
  component: 'ChoicePicker',
  label: 'Priority',
  variant: SINGLE_CHOICE,
  options: ['Low', 'Normal', 'High'].map((label) => ({ label, value: label.toLowerCase() })),
  value: { path: '/choice' },
  checks: [check('required', { value: { path: '/choice' } }, 'Choose one.')],
}

/** Forms to start from. */
export const READY_FORMS: { label: string; form: Form }[] = [
  { label: 'Approve or reject', form: DEFAULT_FORM },
  {
    label: 'Approve or send back',
    form: simpleForm(
      { approve: 'Approve', revise: 'Send back' },
      [
        {
          id: 'note',
          component: 'TextField',
          label: 'What should change?',
          variant: 'longText',
          value: { path: '/note' },
        },
      ],
      // The answer carries what it is about, so a link back brings both that and the note.
      { draft: '{{ incoming.text }}', note: '' },
    ),
  },
  { label: 'A note', form: simpleForm({ send: 'Send' }, [note], { note: '' }) },
  { label: 'An amount', form: simpleForm({ approve: 'Approve', reject: 'Reject' }, [amount], { amount: 0 }) },
  { label: 'A choice', form: simpleForm({ choose: 'Choose' }, [choice], { choice: null }) },
]
