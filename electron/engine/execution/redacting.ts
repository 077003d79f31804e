import { GAP } from '#shared/debug/scrubbing.ts'
import { present, Refusal } from '#shared/errors.ts'
import type { Step } from '#shared/flow/file/workflow.ts'
import { onlyModelsRead, onlyModelsReadInput } from '#shared/flow/graph/input-readers.ts'
import type { RunStart } from '#shared/run/events.ts'
import { asksAModel } from '#shared/steps/traits.ts'
import { mayReadTrigger } from '#shared/triggers/needs.ts'
import { isSame, type JsonObject, mapValues, toText, type Value } from '#shared/value.ts'
import { guardsInput } from '../../agents/guardrails.ts'
import { redactData, redactText, withoutSecrets } from '../../agents/redaction.ts'

// A secret that an input guardrail will take out of a prompt is kept out of the events that come before the prompt.

/** A step that is no model's needs the input as it was given, perhaps after a restart, so then it is kept. */
export function withInputRedacted(start: RunStart): RunStart {
  const workflow = present(start.workflows[start.workflow])
  // The run that it goes on from has stored the same input.
  if (start.reuses || !workflow.nodes.some(asksAModel) || !guardsInput(start.workspace)) return start
  const input = onlyModelsReadInput(workflow) ? redactText(start.input) : start.input
  const inputs = mapValues(start.inputs, (value, name) =>
    typeof value === 'string' && onlyModelsRead(workflow, name) ? redactData(value, name) : value,
  )
  if (input === start.input && isSame(inputs, start.inputs)) return start
  // A trigger's event holds the same words again.
  const { data, trigger } = start
  return {
    ...start,
    input,
    inputs,
    ...(data !== undefined && input !== start.input && { data: redactData(data) }),
    ...(trigger && !mayReadTrigger(start) && { trigger: mapValues(trigger, (value, key) => redactData(value, key)) }),
    redacted: true,
  }
}

/** For a run with the input of one that was redacted. */
export function refuseRedactedInput({ workflows, workflow: name, input, inputs }: RunStart): void {
  const workflow = present(workflows[name])
  const isNeeded =
    (input.includes(GAP) && !onlyModelsReadInput(workflow)) ||
    Object.entries(inputs).some(([key, value]) => toText(value).includes(GAP) && !onlyModelsRead(workflow, key))
  if (isNeeded)
    throw new Refusal(`A guardrail took a secret out of that run’s input, and /${name} now needs it. Start a new run.`)
}

/** A step's instructions and its own `input`, once they are filled in. */
export function withPromptRedacted<T extends { settings: JsonObject; input?: Value }>(
  workspace: string,
  step: Step,
  filled: T,
): T & { redacted?: true } {
  if (!asksAModel(step) || !guardsInput(workspace)) return filled
  const { settings, input } = filled
  const { instructions, ...rest } = withoutSecrets({
    ...(settings.instructions !== undefined && { instructions: settings.instructions }),
    ...(input && { input }),
  })
  return { ...filled, ...rest, settings: instructions === undefined ? settings : { ...settings, instructions } }
}
