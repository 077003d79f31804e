import { type ReactNode, useState } from 'react'
import type { ConnectionListing } from '#shared/api/connections.ts'
import { type ConnectionKind, signInSettingsOf } from '#shared/connections/connection.ts'
import type { ConnectionProblem } from '#shared/connections/file.ts'
import { messageOf } from '#shared/errors.ts'
import { isWorkflowName, NAME_HELP, toName } from '#shared/flow/file/name.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { isObject, type JsonObject, own } from '#shared/value.ts'
import { announce, call } from '../core/api.ts'
import { currentWorkspace } from '../core/location.ts'
import { signIn } from '../secrets/SignIn.tsx'
import { NO_KEYCHAIN } from '../secrets/useSaveSecret.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { openDialog } from '../ui/dialogs.tsx'
import { FormDialog } from '../ui/FormDialog.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Notice } from '../ui/Notice.tsx'
import { TextFields } from '../ui/TextFields.tsx'
import { toastError } from '../ui/toasts.tsx'
import { refreshActions } from './ActionCount.tsx'
import { useApps } from './apps.ts'
import { ConnectionFields } from './ConnectionFields.tsx'
import { withAddressSpread } from './database-address.ts'
import { keysOf, type Starter, starterGroups, starterOf } from './starters.ts'
import './connections.css'

const NAME = { name: { label: 'Name', placeholder: 'shop', help: 'What steps call it.' } }

interface ConnectionFormProps {
  starter: Starter
  /** Left out for a new one. */
  listed?: ConnectionListing
  onSaved?(name: string): void
  onClose(): void
}

function ConnectionForm({ starter, listed, onSaved, onClose }: ConnectionFormProps): ReactNode {
  const [typed, setTyped] = useState({ name: listed?.name ?? starter.name })
  const [written, setWritten] = useState(listed?.written ?? starter.written)
  const [problems, setProblems] = useState<ConnectionProblem[]>([])
  const [nameProblem, setNameProblem] = useState<string>()
  const [inMemory, setInMemory] = useState(false)
  const [suggested, setSuggested] = useState<string>()
  const [fillings, setFillings] = useState(0)
  const settings = keysOf(starter, listed?.written ?? {})
  const auth = isObject(written.auth) ? written.auth : {}
  const willSignIn = !listed && (auth.grant ?? valueAt(starter.app?.connection, ['auth', 'grant'])) === 'code'

  /** The fields hold their own text, so they start afresh. */
  function fillIn(change: (now: JsonObject) => JsonObject): void {
    setWritten(change)
    setFillings((count) => count + 1)
  }

  /** Where credentials go is for the person to say, so the address is only filled in, and saved by the next press. */
  async function suggestAddress(name: string, openapi: string): Promise<false> {
    try {
      const address = await call('connections.suggestAddress', { workspace: currentWorkspace(), name, openapi })
      setProblems(address ? [] : [{ path: ['base_url'], message: 'Fill this in. The description names no address.' }])
      if (address) fillIn((now) => ({ base_url: address, ...now }))
      setSuggested(address ?? undefined)
    } catch (error) {
      setProblems([{ path: ['openapi'], message: messageOf(error) }])
    }
    return false
  }

  async function save(): Promise<boolean> {
    const [workspace, name] = [currentWorkspace(), listed?.name ?? toName(typed.name)]
    setNameProblem(isWorkflowName(name) ? undefined : `Give it a name. ${NAME_HELP}`)
    if (!isWorkflowName(name)) return false
    if (!listed && starter.first.includes('openapi') && written.openapi === undefined) {
      setProblems([{ path: ['openapi'], message: 'Fill this in.' }])
      return false
    }
    if (typeof written.openapi === 'string' && written.base_url === undefined)
      return suggestAddress(name, written.openapi)
    const spread = withAddressSpread(written)
    if (spread !== written) fillIn(() => spread)
    const saving = await call('connections.save', { workspace, name, written: spread, isNew: !listed, inMemory })
    setProblems(saving.outcome === 'refused' ? saving.problems : [])
    if (saving.outcome === 'refused') return false
    if (saving.outcome === 'no_keychain') {
      setInMemory(true)
      throw new Error(NO_KEYCHAIN)
    }
    announce({ topic: 'workflows' })
    if (written.openapi) refreshActions(name, true).catch(toastError)
    onSaved?.(name)
    if (!listed && signInSettingsOf(saving.connection)) void signIn({ workspace, kind: 'connection', name })
    return true
  }

  function removeKey(key: string): void {
    const { [key]: _, ...others } = written
    setWritten(others)
    setProblems(problems.filter(({ path }) => path[0] !== key))
  }

  return (
    <FormDialog
      title={listed ? `The connection ${listed.name}` : `Add a connection: ${starter.label}`}
      size="medium"
      action={inMemory ? 'Hold it until I quit' : willSignIn ? 'Save and sign in' : 'Save'}
      onSubmit={save}
      onClose={onClose}
    >
      {starter.app && (
        <details className="disclosure connection-guide" open={!listed}>
          <summary>How to connect</summary>
          <Markdown text={starter.app.guide.map((step, at) => `${at + 1}. ${step}`).join('\n')} />
        </details>
      )}
      {!listed && <TextFields fields={NAME} typed={typed} problems={{ name: nameProblem }} onChange={setTyped} />}
      <ConnectionFields
        key={fillings}
        settings={settings}
        first={starter.first}
        folded="More"
        written={written}
        problems={problems}
        onChange={setWritten}
      />
      {suggested && suggested === written.base_url && (
        <Notice>{`The description suggests the address \`${suggested}\`. Your credentials will go there. If that is right, save again.`}</Notice>
      )}
      {auth.grant === 'code' && (
        <p className="field-help">
          Register a client with the service, as a desktop or native app, with the redirect address{' '}
          <code>{typeof auth.redirect_uri === 'string' ? auth.redirect_uri : 'http://127.0.0.1/callback'}</code>.
        </p>
      )}
      {problems
        .filter(({ path }) => !own(settings, `${path[0]}`))
        .map(({ path, message }) => (
          <Notice
            key={message}
            tone="error"
            action={<Button onClick={() => removeKey(`${path[0]}`)}>Remove it</Button>}
          >
            {message}
          </Notice>
        ))}
    </FormDialog>
  )
}

/** What is known of a connection that is wanted. */
type Wanted = { app?: string; name?: string }

interface AddDialogProps extends Omit<ConnectionFormProps, 'starter'> {
  kind?: ConnectionKind
  wanted: Wanted
}

function AddDialog({ kind, wanted: { app, name }, ...form }: AddDialogProps): ReactNode {
  const apps = useApps()
  const [chosen, setStarter] = useState<Starter>()
  if (!apps) return null
  const starter = app ? starterOf(apps, { app }) : chosen
  if (starter) return <ConnectionForm starter={{ ...starter, name: name ?? starter.name }} {...form} />
  return (
    <Dialog title="Add a connection" size="medium" onClose={form.onClose}>
      {starterGroups(apps).map(({ title, starters }) => {
        const offered = starters.filter((one) => one.kind === (kind ?? one.kind))
        return (
          offered.length > 0 && (
            <section key={title} className="field" aria-label={title}>
              <h3 className="field-label">{title}</h3>
              <div className="connection-starters">
                {offered.map((one) => (
                  // The dialog begins at the first that could submit it.
                  <button key={one.label} type="submit" className="pick" onClick={() => setStarter(one)}>
                    <span className="tile" data-group={4}>
                      <one.icon />
                    </span>
                    <span className="grow">
                      <strong className="one-line">{one.label}</strong>
                      <small>{one.help}</small>
                    </span>
                  </button>
                ))}
              </div>
            </section>
          )
        )
      })}
    </Dialog>
  )
}

/** `kind` narrows what is offered to what a step can use. */
export function addConnection(kind?: ConnectionKind, onSaved?: (name: string) => void, wanted: Wanted = {}): void {
  openDialog((close) => <AddDialog kind={kind} wanted={wanted} onSaved={onSaved} onClose={close} />)
}

function ChangeDialog(form: Omit<ConnectionFormProps, 'starter'>): ReactNode {
  const apps = useApps()
  return apps && <ConnectionForm starter={starterOf(apps, form.listed?.written)} {...form} />
}

export function changeConnection(listed: ConnectionListing, onSaved?: () => void): void {
  openDialog((close) => <ChangeDialog listed={listed} onSaved={onSaved} onClose={close} />)
}
