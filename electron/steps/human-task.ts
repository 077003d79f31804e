import { formatDuration } from '#shared/duration.ts'
import { Refusal } from '#shared/errors.ts'
import type { FormProblem } from '#shared/forms/check-component.ts'
import { filesDetail, inputDetails } from '#shared/run/details.ts'
import { formOf } from '#shared/steps/human-task.ts'
import { toText } from '#shared/value.ts'
import type { Executor } from './executor.ts'
import { documentsBehind } from './task-document.ts'

export const humanTask: Executor<'human_task'> = async (context, settings) => {
  const { input, timeout } = context
  const values = await context.ask('form', async () => {
    const form = formOf(settings)
    const { checkForm } = await import('#shared/forms/check-form.ts')
    // Only now is it known what the templates put in. The rest was judged when the run started.
    const judged = (problem: FormProblem): boolean =>
      checkForm(formOf(context.rawSettings)).some(({ message }) => message === problem.message)
    const fault = checkForm(form).find((problem) => !judged(problem))
    if (fault) throw new Refusal(`The form is not valid once its templates are filled in: ${fault.message}`)
    return {
      kind: 'form',
      title: settings.instructions?.trim() ? settings.instructions : context.title,
      details: [...inputDetails(input), ...filesDetail('Document', await documentsBehind(context))],
      form,
      ...(timeout !== undefined && { deadline: Date.now() + timeout }),
    }
  })
  if (!values) throw new Error(`Nobody answered before the time-out of ${formatDuration(timeout ?? 0)}.`)
  const lines = Object.keys(values)
    .sort()
    .map((key) => `${key}: ${toText(values[key] ?? null)}`)
  return { text: lines.join('\n'), data: values }
}
