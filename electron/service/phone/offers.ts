import { randomBytes, randomInt } from 'node:crypto'
import { runName } from '#shared/chat.ts'
import { withFileNames } from '#shared/files/record.ts'
import { checkAnswer } from '#shared/forms/answer.ts'
import { promptsOf } from '#shared/forms/fields.ts'
import { REJECT } from '#shared/forms/form.ts'
import { keysOf } from '#shared/forms/pointer.ts'
import { pairsIn, unrepeated } from '#shared/run/details.ts'
import type { Detail } from '#shared/run/events.ts'
import type { OpenTask } from '#shared/run/receipt.ts'
import { asSubject, isNamedAsSecret } from '#shared/run/subject.ts'
import { toText } from '#shared/value.ts'
import { clipped, excerpt } from '#shared/wording.ts'
import { redactText } from '../../agents/redaction.ts'
import { CODE_LENGTH, type Messenger, type PhoneMessage } from '../../connectors/messengers/messenger.ts'
import type { PhoneButton, PhoneTask } from '../../store/phone.ts'

// What a task offers on the phone, and what it says there.

/** No word is made of these, so a message is not taken for a note by chance. */
const CODE_LETTERS = 'bcdfghjkmnpqrstvwxz'
/** With the rest, that is within ntfy's 4,096 bytes in any script. */
const LONGEST_DETAILS = 700

/** The name in the form's data of the field that a note goes in: `note`, or else its one empty text field. */
export function noteFieldOf({ form }: OpenTask): string | undefined {
  const texts = promptsOf(form).fields.filter(({ kind, path }) => kind === 'text' && keysOf(path).length === 1)
  const [empty, another] = texts.filter(({ value }) => !value)
  const field = texts.find(({ path }) => path === '/note') ?? (another ? undefined : empty)
  return field && keysOf(field.path)[0]
}

/** A question that an earlier version stored does not say what a yes would allow, so it can only be rejected. */
function mayBePressed({ kind, takesPhone, remembers }: OpenTask, action: string): boolean {
  if (kind === 'approval') return action === REJECT || (takesPhone === true && action !== remembers?.action)
  return kind === 'form'
}

/** The buttons that need nothing filled in, or only a note. */
function choicesOf(task: OpenTask): Omit<PhoneButton, 'token'>[] {
  const { fields, actions } = promptsOf(task.form)
  const note = noteFieldOf(task)
  const tries = note === undefined ? [{}] : [{}, { [note]: 'A note' }]
  const hasSecret = fields.some(({ kind }) => kind === 'secret')
  return actions.flatMap(({ name: action, label, source }) => {
    // The label of a button in a list has its row's data in it.
    if (source || !mayBePressed(task, action) || (hasSecret && action !== REJECT)) return []
    const isEnough = tries.some((data) => 'values' in checkAnswer(task.form, { action, data }))
    return isEnough ? { action, label: asSubject(label, 40) || action } : []
  })
}

export function offerOf(task: OpenTask, { mostButtons }: Messenger): Omit<PhoneTask, 'message'> {
  const code = Array.from({ length: CODE_LENGTH }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('')
  const buttons = choicesOf(task)
    .slice(0, mostButtons)
    .map((choice) => ({ ...choice, token: code + randomBytes(16).toString('hex') }))
  return { task: task.id, code, buttons }
}

export function asDetails(text: string): string {
  return clipped(redactText(withFileNames(text.slice(0, 10 * LONGEST_DETAILS))), LONGEST_DETAILS)
}

function detailLines({ text }: Detail): string[] {
  const pairs = pairsIn(text)?.filter((pair) => pair.text !== '' && !isNamedAsSecret(pair.label))
  return pairs?.map((pair) => `${pair.label}: ${pair.text}`) ?? [text]
}

/** The item that a task is for comes last, so that a long one cannot push out what is to be approved. */
function detailsOf(task: OpenTask): string {
  const { texts, fields } = promptsOf(task.form)
  const values = fields.flatMap(({ kind, label, value }) =>
    kind === 'secret' || isNamedAsSecret(label) || !toText(value ?? '') ? [] : `${label}: ${excerpt(toText(value))}`,
  )
  const { own = [], item = [] } = Object.groupBy(unrepeated(task), ({ label }) =>
    /^Item [\d.]+$/.test(label) ? 'item' : 'own',
  )
  const shown = [task.note ?? [], texts, values, own.flatMap(detailLines)].flat()
  return asDetails(
    [shown, item.flatMap(detailLines)]
      .map((lines) => lines.join('\n'))
      .join('\n\n')
      .trim(),
  )
}

function helpFor(task: OpenTask, { code, buttons }: PhoneTask, messenger: Messenger): string[] {
  if (buttons.length === 0) return ['Answer it in Stepwell.']
  const [{ fields, actions }, note] = [promptsOf(task.form), noteFieldOf(task)]
  return [
    buttons.length < actions.length && 'Its other choices are in Stepwell.',
    fields.length > Number(note !== undefined) && 'Its fields are sent as they stand.',
    note !== undefined && messenger.noteHelp(code),
  ].filter((line) => line !== false)
}

export function messageFor(task: OpenTask, offer: PhoneTask, messenger: Messenger, hasDetails: boolean): PhoneMessage {
  const lines = [
    asSubject(task.subject),
    asSubject(task.title, 200),
    hasDetails ? detailsOf(task) : '',
    helpFor(task, offer, messenger).join(' '),
  ]
  return { title: `${runName(task.workflow)} needs you`, lines: lines.filter(Boolean), buttons: offer.buttons }
}
