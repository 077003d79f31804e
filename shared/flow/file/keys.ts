import { z } from 'zod'
import { MODE_CHOICES } from '../../permissions/modes.ts'
import { fieldList } from '../../schema/fields.ts'
import * as schemas from '../../schema/schemas.ts'
import {
  choice,
  duration,
  expression,
  group,
  number,
  plainText,
  required,
  type Setting,
  templatedText,
  templatedValue,
  toggle,
  unlisted,
} from '../../schema/setting.ts'

// The keys of the file, but for those of each step type.

function limits(help: string): Setting<{ time?: number; cost?: number }> {
  return group(
    { label: 'Limits', help },
    {
      time: duration({ label: 'Time limit', placeholder: 'None' }),
      cost: number({ label: 'Cost limit ($)', placeholder: 'None' }, schemas.dollars),
    },
  )
}

const entries = z.array(schemas.anyValue, 'needs a list, with a "-" before each entry.')
const note = schemas.group({
  text: schemas.text.default(''),
  position: schemas.point.optional(),
  size: schemas.size.optional(),
})

export const WORKFLOW_KEYS = {
  title: plainText({ label: 'Title', placeholder: 'Its name' }),
  description: plainText({ label: 'Description', placeholder: 'What it is for' }, 'prose'),
  category: plainText({ label: 'Category', help: 'Groups it in the list of workflows.' }),
  subject: templatedText({
    label: 'Subject of a run',
    help: 'Tells its runs and tasks apart in lists. It is filled in as the run starts, so it cannot read steps.',
    placeholder: 'The file, or the input’s first words',
  }),
  mode: { ...choice({ label: 'Permission mode' }, MODE_CHOICES), schema: schemas.mode },
  inputs: { label: 'Inputs', help: 'Asked for at Run, and read as inputs.name.', control: 'fields', schema: fieldList },
  result: templatedValue({ label: 'Result', help: 'The run’s output.', placeholder: 'What the last steps give' }),
  limits: limits('Past a limit the run fails. Waiting for a person or a time does not count.'),
  effects: {
    label: 'May only',
    help: 'With rules here, a step that does anything else fails.',
    placeholder: 'write(briefs/**)',
    control: 'rules',
    schema: schemas.listOf(schemas.rule),
  },
  concurrency: number({ label: 'Steps at once', placeholder: 'No limit' }, schemas.whole(1, 5000)),
  on_error: choice({ label: 'When a step fails' }, [
    { value: 'stop', label: 'Stop the other steps' },
    { value: 'continue', label: 'Let other branches finish' },
  ]),
  requires_approval: toggle({ label: 'Ask for approval before the first step' }),
  notes: unlisted('Sticky notes', schemas.listOf(note)),
  nodes: unlisted('Steps', entries),
  edges: unlisted('Links', entries),
} satisfies Record<string, Setting>

const stepId = schemas.text.refine((id) => /^[\w-]{1,100}$/.test(id), 'can have only letters, digits, - and _.')

export const STEP_KEYS = {
  id: required({ ...plainText({ label: 'Id', help: 'Later steps read this one as steps.<id>.' }), schema: stepId }),
  type: required(unlisted('Type', schemas.text)),
  title: plainText({ label: 'Title' }),
  parent: plainText({ label: 'Group', help: 'The id of the group that it is in.' }, 'none'),
  position: unlisted('Position', schemas.point),
  folded: {
    ...toggle({ label: 'Folded', help: 'The canvas draws this group as one card.' }),
    control: 'none' as const,
  },
  input: templatedValue({ label: 'Input', placeholder: 'What the links bring' }),
  for_each: expression({
    label: 'List',
    help: 'A list from the step’s input gives each run its item as input. Any other gives each the whole input. Templates read item and index.',
    placeholder: 'Pick a list',
  }),
  concurrency: number({ label: 'Items at once', placeholder: '4' }, schemas.whole(1, 1000)),
  rate: {
    label: 'Rate',
    help: 'Spaces the starts of the items evenly, such as 5/s, 100/min or 1000/h.',
    placeholder: 'No limit',
    control: 'line',
    schema: schemas.rate,
  } satisfies Setting<number>,
  keep_going: toggle({ label: 'Keep going when an item fails' }),
  skip_if: expression(
    {
      label: 'Skip if',
      help: 'A step that is skipped so passes its input on.',
      placeholder: 'input == ""',
    },
    'condition',
  ),
  retry: group(
    { label: 'Try again', help: 'The delay doubles each time, up to a minute.' },
    {
      attempts: required(number({ label: 'Tries in all', placeholder: '1' }, schemas.whole(1, 10))),
      delay: duration({ label: 'First delay', placeholder: '1s' }),
    },
  ),
  timeout: duration({ label: 'Time-out', help: 'For each try.', placeholder: 'None' }),
  limits: limits('For all its items and tries together.'),
  repeatable: toggle({
    label: 'Safe to do twice',
    help: 'It is done again after a crash or a time-out, though it may have taken effect.',
  }),
}

export const LINK_KEYS = {
  from: required(plainText({ label: 'From' }, 'none')),
  to: required(plainText({ label: 'To' }, 'none')),
  label: plainText({ label: 'Label', placeholder: 'Shown on the link' }),
  when: expression(
    {
      label: 'When',
      help: 'Output is the result of the step before.',
      placeholder: 'output.data.total > 100',
    },
    'condition',
  ),
  if: plainText(
    {
      label: 'Question',
      help: 'A model answers yes or no about the output.',
      placeholder: 'The customer sounds angry',
    },
    'prose',
  ),
  default: toggle({ label: 'Otherwise' }),
  error: toggle({ label: 'On error' }),
  carries: choice({ label: 'The link carries' }, [
    { value: 'answer', label: 'The person’s answer', help: 'The form’s values, and the button that was pressed.' },
    {
      value: 'shown',
      label: 'What the person saw',
      help: 'The input of the Ask a person step, with the changes that they made to it in the form.',
    },
  ]),
  loop: number({ label: 'Times back, at most' }, schemas.whole(1, 100)),
}
