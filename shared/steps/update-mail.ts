import { z } from 'zod'
import { folderName } from '../mail/message.ts'
import type { Effect } from '../permissions/effects.ts'
import { flag } from '../schema/schemas.ts'
import { type Setting, templatedText, templatedValue } from '../schema/setting.ts'
import { allButReads, defineStep, none } from './definition.ts'

export type MailUpdate = { read?: boolean; flag?: boolean; move_to?: string }

/** On, off, or left as it is, which a switch cannot show. */
function mark(label: string, on: string, off: string): Setting<boolean> {
  return {
    label,
    control: 'choice',
    choices: [
      { value: '', label: 'Leave as it is' },
      { value: 'true', label: on },
      { value: 'false', label: off },
    ],
    schema: z.preprocess((value) => (value === 'true' || value === 'false' ? value === 'true' : value), flag),
  }
}

export function updateText({ read, flag, move_to }: MailUpdate): string {
  const parts = [
    read !== undefined && `mark as ${read ? 'read' : 'unread'}`,
    flag !== undefined && (flag ? 'flag' : 'take the flag off'),
    move_to && `move to ${move_to}`,
  ]
  return parts
    .filter(Boolean)
    .join(', ')
    .replace(/^./, (first) => first.toUpperCase())
}

export function updateEffects({ read, flag, move_to }: MailUpdate): Effect[] {
  const targets = [(read ?? flag) !== undefined && 'mark', move_to && `move:${folderName(move_to)}`]
  return targets.flatMap((target) => (target ? { kind: 'mailbox', target } : []))
}

export const updateMail = defineStep({
  label: 'Mark or move mail',
  description: 'Marks a mail as read, flags it or moves it to a folder, and passes its input on.',
  composerHint: '"message" is a mail from read_mail or the trigger, or its id.',
  keywords: 'imap update label archive star seen unread file email',
  group: 'Apps and services',
  icon: 'MailCheck',
  idPrefix: 'mark',
  settings: {
    message: {
      ...templatedValue({ label: 'Mail', placeholder: 'The step’s input', help: 'A mail that was read, or its id.' }),
      control: 'line',
      refusesNull: true,
    },
    read: mark('Read', 'Mark as read', 'Mark as unread'),
    flag: mark('Flag', 'Flag it', 'Take the flag off'),
    move_to: templatedText({ label: 'Move to', placeholder: 'Leave it there', help: 'A folder, made if need be.' }),
  },
  summary: (settings) => updateText(settings) || undefined,
  input: 'reads',
  output: 'input',
  touches: 'world',
  effects: updateEffects,
  changes: allButReads,
  sourceFiles: none,
  check(settings, { complain }) {
    if (updateEffects(settings).length === 0)
      complain(['move_to'], 'Say what to do with the mail: "read", "flag" or "move_to".', {
        code: 'value_missing',
        details: {},
      })
  },
})
