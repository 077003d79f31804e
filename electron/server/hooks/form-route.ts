import { createHash, randomBytes } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { Refusal } from '#shared/errors.ts'
import { takesFiles } from '#shared/files/inputs.ts'
import { type FileRecord, UNKNOWN_TYPE, UNREAD } from '#shared/files/record.ts'
import { megabytes } from '#shared/limits.ts'
import { type Field, isRequired } from '#shared/schema/fields.ts'
import { choicesOf, entryKey, kindOf, readEntries } from '#shared/schema/input-entries.ts'
import { type Json, type JsonObject, jsonOf, own, toText } from '#shared/value.ts'
import { type Answer, type Hook, TriggerRefusal } from '../../service/triggers/intake.ts'
import { loadTrigger } from '../../workspace/trigger-files.ts'
import { loadWorkflow, workflowFile } from '../../workspace/workflow-files.ts'
import { refuse } from '../requests.ts'
import { bodyOf, LARGEST_UPLOAD, type Part, storeFile } from './bodies.ts'
import { type Form, formPage, type Notice, noticePage, PAGE_HEADERS } from './form-page.ts'
import { send, sendReply } from './responses.ts'
import { type Admitted, headOf } from './visit.ts'
import { deliver } from './webhook-route.ts'

/** A browser shows nothing meanwhile. The page then says that the run is working, and asks again. */
const LOOK_MS = 5000

/** What a workflow with no inputs is asked for. It becomes the run's text. */
const MESSAGE: Field = { name: 'input', label: 'Message', optional: true }

const NO_SUCH_FORM = ['This link does not work', 'Check that you have the whole link, or ask for a new one.'] as const
const REFUSALS: Record<number, readonly [title: string, text: string]> = {
  401: NO_SUCH_FORM,
  404: NO_SUCH_FORM,
  413: ['That is too much to send', `Go back, and send less. Files may have ${megabytes(LARGEST_UPLOAD)} together.`],
  429: ['Too much is coming in', 'Nothing was sent. Try again in a minute.'],
  503: ['This form is closed for now', 'Nothing was sent. Try again later.'],
}

export function refuseForm(response: ServerResponse, status: number): void {
  const [title, text] = REFUSALS[status] ?? ['That did not work', 'Go back, and try again.']
  send(response, status, noticePage({ tone: 'failed', title, text }), PAGE_HEADERS)
}

/** Inputs that the worker's file gives are not asked for, and cannot be sent. */
function formOf({ workspace, name }: Hook): Form {
  const { workflow = '', inputs } = loadTrigger(workspace, name)
  const loaded = loadWorkflow(workflowFile(workspace, workflow))
  if ('fault' in loaded) throw new Refusal(loaded.fault)
  const { title, description, inputs: fields = [] } = loaded.workflow
  const words = workflow.replace(/[-_]+/g, ' ')
  return {
    title: title ?? words.charAt(0).toUpperCase() + words.slice(1),
    description,
    fields: fields.length > 0 ? fields.filter((field) => !Object.hasOwn(inputs, field.name)) : [MESSAGE],
  }
}

/** Only a query, so that it holds under whatever address a tunnel gives the page. */
function addressWith({ query, header }: Admitted, more: Record<string, string> = {}): string {
  const token = query.get('token') ?? header('authorization').replace(/^Bearer +/i, '')
  return `?${new URLSearchParams({ token, ...more })}`
}

/** What the controls hold. A file counts only where one was sent, and never as a record that someone typed. */
async function entriesOf(
  fields: readonly Field[],
  parts: readonly Part[],
  store: (file: File) => Promise<FileRecord>,
): Promise<JsonObject> {
  async function entryOf(field: Field): Promise<Json | undefined> {
    const sent = parts.flatMap(([name, value]) => (name === field.name ? [value] : []))
    const texts = sent.filter((value) => typeof value === 'string')
    const kind = kindOf(field)
    if (kind === 'switch') return texts.some((text) => !/^(false|off|no|0|)$/i.test(text))
    if (kind === 'choices') return texts.map((text) => choicesOf(field).find((one) => toText(one) === text) ?? text)
    if (kind !== 'files') return texts[0]?.replaceAll('\r\n', '\n')
    const records: FileRecord[] = []
    for (const file of sent) if (typeof file !== 'string') records.push(await store(file))
    return records.length > 1 || (records.length === 1 && takesFiles(field) === 'many') ? records : (records[0] ?? '')
  }
  const entries: [string, Json][] = []
  for (const field of fields) {
    const entry = await entryOf(field)
    if (entry !== undefined) entries.push([entryKey(field), entry])
  }
  return Object.fromEntries(entries)
}

/** In words for someone who has never seen the workflow. */
function faultsOf(fields: readonly Field[], entries: JsonObject): Map<string, string> {
  const { inputs, faults } = readEntries(fields, entries)
  for (const field of fields) {
    if (Object.hasOwn(inputs, field.name)) continue
    const [kind, isBlank] = [kindOf(field), toText(own(entries, entryKey(field)) ?? '').trim() === '']
    if (kind === 'choice' && (!isBlank || isRequired(field))) faults.set(field.name, 'Choose one of these.')
    else if (isBlank && isRequired(field)) faults.set(field.name, kind === 'files' ? 'Choose a file.' : 'Fill this in.')
  }
  return faults
}

/** A page that is sent twice is one delivery. One that is changed and sent again is another. */
async function keyOf(page: string, parts: readonly Part[]): Promise<string> {
  const digest = createHash('sha256').update(page)
  for (const [name, value] of parts) {
    digest.update(JSON.stringify([name, typeof value === 'string' ? value : [value.name, value.size]]))
    if (typeof value !== 'string') digest.update(await value.bytes())
  }
  return digest.digest('hex')
}

async function takeForm(visit: Admitted, form: Form): Promise<void> {
  const { response, query } = visit
  const { fields } = form
  const body = await bodyOf(visit)
  if (body.kind === 'file' || (body.kind === 'text' && body.text !== '')) refuse(415, 'The body is not a form.')
  const parts = body.kind === 'fields' ? body.parts : []
  const page = query.get('page')
  const entries = await entriesOf(fields, parts, async ({ name, size }) => ({
    $file: UNREAD,
    name,
    size,
    type: UNKNOWN_TYPE,
  }))
  const faults = faultsOf(fields, entries)
  if (faults.size > 0) return showForm(visit, form, { entries, faults })

  const run = await deliver(visit, {
    key: page === null ? undefined : await keyOf(page, parts),
    size: JSON.stringify(entries).length,
    async load(files) {
      const { inputs } = readEntries(fields, await entriesOf(fields, parts, (file) => storeFile(files, file)))
      const trigger = { ...headOf(visit, ['page']), body: inputs }
      if (fields.includes(MESSAGE)) return { input: toText(inputs[MESSAGE.name] ?? ''), trigger }
      return { input: JSON.stringify(inputs), inputs, trigger }
    },
  })
  // So that a reload asks for the answer, and does not send the form again.
  send(response, 303, '', { location: addressWith(visit, { run }) })
}

function showForm(visit: Admitted, form: Form, sent?: { entries: JsonObject; faults: Map<string, string> }): void {
  const action = addressWith(visit, { page: randomBytes(12).toString('hex') })
  send(visit.response, sent ? 422 : 200, formPage(form, action, sent), PAGE_HEADERS)
}

const OUTCOMES: Record<Exclude<Answer['kind'], 'reply' | 'unknown'>, Notice> = {
  over: { tone: 'done', title: 'Sent', text: 'Thank you. You can close this page.' },
  waiting: { tone: 'done', title: 'Sent', text: 'The answer will take a while. Keep this page, and reload it later.' },
  working: { tone: 'working', title: 'Working on it', text: 'It was sent. The answer will show here.' },
  failed: { tone: 'failed', title: 'Something went wrong', text: 'It was received, but could not be dealt with.' },
}

async function showAnswer(visit: Admitted, run: string): Promise<void> {
  const { intake, hook, response, patience, hasLeft } = visit
  const answer = await intake.answerOf(hook, run, Math.min(LOOK_MS, patience.replyMs), hasLeft)
  const again = addressWith(visit)
  if (answer.kind === 'unknown') return refuseForm(response, 404)
  if (answer.kind !== 'reply') {
    const isWorking = answer.kind === 'working'
    const page = noticePage({ ...OUTCOMES[answer.kind], ...(!isWorking && { again }) })
    return send(response, answer.kind === 'failed' ? 500 : 200, page, {
      ...PAGE_HEADERS,
      ...(isWorking && { refresh: '1' }),
    })
  }
  const { status, headers, body } = answer
  const [, type] = /^(text\/plain|application\/json)\b/.exec(headers['content-type'] ?? '') ?? []
  // A page of the workflow's own, a file or a redirect goes as it is.
  if (typeof body !== 'string' || !type || headers.location) return sendReply(response, answer)
  const reply = (type === 'application/json' && jsonOf(body)) || body
  const notice: Notice = status < 400 ? { tone: 'done', title: 'Sent' } : { tone: 'failed', title: 'Not accepted' }
  send(response, status < 400 ? 200 : status, noticePage({ ...notice, reply, again }), PAGE_HEADERS)
}

export async function answerForm(visit: Admitted): Promise<void> {
  const { request, query, hook } = visit
  const run = query.get('run')
  if (request.method !== 'POST' && run !== null) return showAnswer(visit, run)
  if (!hook.isOn) throw new TriggerRefusal('off', 'The worker is off.')
  return request.method === 'POST' ? takeForm(visit, formOf(hook)) : showForm(visit, formOf(hook))
}
