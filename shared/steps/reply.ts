import { hasTemplate } from '../expr/template.ts'
import { templatedText, templatedValue } from '../schema/setting.ts'
import { syntaxOfBody } from './body.ts'
import { defineStep, none } from './definition.ts'
import { pairs } from './web.ts'

export const STATUS_HELP = 'needs an HTTP status from 200 to 599.'

export function statusIn(text: string): number | undefined {
  return /^[2-5]\d\d$/.test(text.trim()) ? Number(text) : undefined
}

// A secret is never filled in, since the reply is kept in the journal.
const headers: ReturnType<typeof pairs> = { ...pairs({ label: 'Headers' }), takesSecrets: undefined }

export const reply = defineStep({
  label: 'Reply',
  description: 'Answers the webhook or the form that started the run, and passes its input on.',
  keywords: 'respond response answer webhook form',
  composerHint: 'Only for a workflow that a webhook or a form starts. With no "body" or "json" it sends its input.',
  group: 'Apps and services',
  icon: 'Reply',
  idPrefix: 'reply',
  settings: {
    body: {
      ...templatedText({ label: 'Text', placeholder: 'The step’s input' }, 'prose'),
      syntax: syntaxOfBody,
      refusesNull: true,
      shownIf: ({ json }) => json === undefined,
    },
    json: {
      ...templatedValue({ label: 'JSON' }),
      control: 'json',
      refusesNull: true,
      shownIf: ({ body }) => body === undefined,
    },
    status: templatedText({ label: 'Status', placeholder: '200' }),
    headers,
  },
  summary: ({ status, body, json }) =>
    [status, body ?? (json === undefined ? 'With its input' : 'With JSON')].filter(Boolean).join(' · '),
  input: 'sends',
  ignoresInput: ({ body, json }) => body !== undefined || json !== undefined,
  output: 'input',
  // So that a test compares what it would answer.
  touches: 'world',
  effects: none,
  changes: none,
  sourceFiles: none,
  answersCaller: true,
  check({ status, body, json }, { node, complain }) {
    if (status !== undefined && !hasTemplate(status) && !statusIn(status))
      complain(['status'], `"status" ${STATUS_HELP}`)
    if (body !== undefined && json !== undefined) complain(['json'], 'Give "body" or "json", but not both.')
    for (let place: typeof node | undefined = node; place; place = place.group) {
      if (place.step.for_each !== undefined)
        complain([], 'A caller gets one reply, so this cannot run for each item. Put it before or after the list.')
    }
  },
})
