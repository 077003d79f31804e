import { Hono } from 'hono'
import { HTTPException } from 'hono/http-exception'
import { present } from '#shared/errors.ts'
import { listTask } from '#shared/run/receipt.ts'
import type { JsonObject } from '#shared/value.ts'
import { excerpt } from '#shared/wording.ts'
import { previewTask } from '../service/runs/value-previews.ts'
import { type ApiEnv, bodyOf, type Exchange, flagOf, refuse, workspaceOf } from './requests.ts'
import { setGoing } from './run-routes.ts'
import { streamChanges } from './streaming.ts'
import { taskMessages } from './task-surface.ts'

/** One surface for each open task, deleted when the task is answered or withdrawn, wherever that happens. */
function watchHumanTasks(exchange: Exchange): Response {
  const { tasks } = exchange.env.service
  const workspace = workspaceOf(exchange)
  const drawn = new Set<string>()
  return streamChanges(exchange, 'tasks', async (stream, left) => {
    const send = (message: JsonObject): Promise<void> => stream.writeSSE({ data: JSON.stringify(message) })
    const open = new Set(tasks.summaries().flatMap((task) => (task.workspace === workspace ? task.id : [])))
    for (const surfaceId of drawn.difference(open)) {
      drawn.delete(surfaceId)
      await send({ version: 'v0.9', deleteSurface: { surfaceId } })
    }
    for (const id of open.difference(drawn)) {
      const task = left.aborted ? null : previewTask(tasks.get(id))
      if (!task) continue
      drawn.add(id)
      for (const message of taskMessages(task)) await send(message)
    }
    return false
  })
}

async function answerHumanTask(exchange: Exchange): Promise<Response> {
  const { tasks } = exchange.env.service
  const { actionMessage, answerFrom } = await import('./task-action.ts')
  const message = await bodyOf(exchange, actionMessage)
  const id = message.action.surfaceId
  const task = tasks.get(id)
  if (!task) refuse(404, `There is no open task "${excerpt(id)}". It may have been answered already.`)

  return setGoing(exchange, async () => {
    const result = await tasks.answer(id, answerFrom(present(task), message), flagOf(exchange, 'as_started'))
    if (result.outcome === 'accepted') return result.run
    if (result.outcome === 'changed') refuse(409, `${result.message} To go on with it as it was, add ?as_started=true.`)
    const { faults } = result
    throw new HTTPException(422, {
      res: exchange.json({ error: faults.map((fault) => fault.message).join('\n'), faults }),
    })
  })
}

export const taskRoutes = new Hono<ApiEnv>()
  .get('/tasks', (exchange) =>
    exchange.json<object>(exchange.env.service.tasks.inWorkspace(workspaceOf(exchange)).map(listTask)),
  )
  .get('/tasks/watch', watchHumanTasks)
  .post('/tasks/answer', answerHumanTask)
