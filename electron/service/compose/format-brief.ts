import { USUAL_TOOLS } from '#shared/agents/tools.ts'
import { LINK_KEYS, STEP_KEYS, WORKFLOW_KEYS } from '#shared/flow/file/keys.ts'
import type { Control, Evaluation, Setting, Settings } from '#shared/schema/setting.ts'
import { STEP_TYPES, stepDefinitions } from '#shared/steps/registry.ts'

// The file format, as a model is told it. Its keys and step types come from their definitions.

const FIELDS = 'a list of {name, type, description, label, unit, options, default, optional}'

const HOLDS: Partial<Record<Control, string>> = {
  toggle: 'true or false',
  number: 'a number',
  value: 'any value',
  json: 'any value',
  fields: FIELDS,
  checks: 'a list of names',
  lines: 'a list of texts',
  rules: 'a list of rules such as write(briefs/**) or web(host)',
  pairs: 'a list of {name, value}',
  entries: 'a map',
  arguments: 'a map',
  'tool-arguments': 'a map',
  'operation-arguments': 'a map',
  'all-pages': 'true or false',
  form: '{components, data}: see Forms',
}

const WORKED_OUT: Record<Evaluation, string> = {
  text: 'templates',
  address: 'templates, percent-encoded',
  typed: 'typed templates',
  expression: 'a bare expression',
}

function holds({ control, choices, parts, variants }: Setting): string | undefined {
  if (choices) return choices.map(({ value }) => value).join(' | ')
  if (parts) return `{${Object.keys(parts).join(', ')}}`
  if (!variants) return HOLDS[control]
  return Object.entries(variants)
    .map(([type, variant]) => `{type: ${[type, ...Object.keys(variant.parts)].join(', ')}}`)
    .join(' | ')
}

function settingLine(key: string, setting: Setting): string {
  const { label, help, required, evaluation, takesSecrets } = setting
  const marks = [
    required && 'required',
    holds(setting),
    evaluation && WORKED_OUT[evaluation],
    takesSecrets && 'secrets',
  ]
  const marked = marks.filter(Boolean).join('; ')
  const meaning = [label.toLowerCase() === key ? '' : `${label}.`, help].filter(Boolean).join(' ')
  return `- ${key}${marked && ` (${marked})`}${meaning && `: ${meaning}`}`
}

function settingLines(settings: Settings, leftOut: string[] = []): string[] {
  return Object.entries(settings).flatMap(([key, setting]) => (leftOut.includes(key) ? [] : settingLine(key, setting)))
}

/** A setting that an earlier type has too is only named, which keeps the brief within a small model's reach. */
function stepTypes(): string {
  const told = new Map<Setting, string>()
  return STEP_TYPES.map((type) => {
    const { description, composerHint, settings } = stepDefinitions[type]
    const lines = Object.entries(settings).flatMap(([key, setting]) => {
      if (setting.control === 'none') return []
      const first = told.get(setting)
      if (!first) told.set(setting, type)
      return first ? `- ${key}: as in ${first}` : settingLine(key, setting)
    })
    return [`## ${type}`, [description, composerHint].filter(Boolean).join(' '), ...lines].join('\n')
  }).join('\n')
}

export const EXPRESSIONS = `# Expressions
They are CEL. A template is "{{ expression }}", always inside quotes. A typed template that stands alone keeps its type.
Names: input (the run's text), inputs.<name>, steps.<id>.text and steps.<id>.data (only of a step that leads to this one; test one that may be skipped with "id" in steps), incoming.text and incoming.data (this step's input), output.text and output.data (only in a link's "when"), item and index (only with for_each, or in a group that has it), state.<name> (what remember kept), round, run.id, run.date, run.started, run.last_success, trigger.file (the file that a watching worker found).
A picture or a download is a file, {name, type, size}. Pass it whole, as {{ inputs.scan }} or {{ incoming.data }}, to a model step’s input, save_file, an attachment or a field of api_call’s form.
Functions: size(x), has(x.y), string(x), double(x), list.filter(o, …), map, exists, all, join, text.contains, split, trim, replace, matches.`

export const FORMS = `# Forms
A form is {components, data}: a flat list of A2UI v0.9 components, and the values that it opens with, which may be templates. One component has the id "root", and every other is under it, named by its id.
- Layout: Column, Row and List {children: [ids]}, Card {child}, Tabs {tabs: [{title, child}]}, Divider, Text {text}.
- Fields, each with a label and "value": {"path": "/name"}: TextField {variant: shortText | longText | number | obscured}, CheckBox, ChoicePicker {variant: singleSelection | multipleSelection, options: [{label, value}]} (the first gives one value or null, the second a list), Slider {min, max}, DateTimeInput {enableDate, enableTime}.
- A field may have "checks": [{"call": "numeric", "args": {"value": {"path": "/amount"}, "max": 500}, "message": "At most 500"}]. The calls are required, numeric (min, max), length (min, max), regex (pattern) and email. Checks must pass for every button.
- At least one Button {child: the id of a Text, variant: primary, action: {"event": {"name": "approve"}}}. The event's name becomes the answer's "action".`

export function formatBrief(): string {
  return [
    `# The workflow file
YAML with "nodes", the list of steps, "edges", the list of links, and these keys, all optional:
${settingLines(WORKFLOW_KEYS, ['nodes', 'edges', 'notes', 'mode']).join('\n')}
A field's type is string, number, boolean, date, file, list, or quoted TypeScript such as "{title: string}[]". A duration has a unit: 90s, 2h, 3d.`,
    `# Steps
A step takes {text, data} and gives {text, data}. With no link into it, it gets the run's input; with one, the result of the step before; with several, their texts under headings. A model step sees its input without a template, and has the tools ${USUAL_TOOLS.join(', ')} unless it or its agent lists others.
Each step has "type", that type's settings beside it, and these:
${settingLines(STEP_KEYS, ['type', 'position', 'folded']).join('\n')}
With for_each, the step's data is the list of the items' results, and what follows it happens once, for the whole list.`,
    `# Step types\n${stepTypes()}`,
    `# Links
${settingLines(LINK_KEYS).join('\n')}
A link has one of when, if, default and error at most. Prefer "when" wherever data can decide. A step runs once all links into it are decided, if one was taken. Links form no cycle, but for one with "loop", which goes back and may have when or if.`,
    EXPRESSIONS,
    FORMS,
  ].join('\n\n')
}
