import { Maximize2, Pencil, Plus } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useMemo } from 'react'
import { siteOf } from '#shared/assist/site.ts'
import { textOf } from '#shared/flow/canvas/model.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import { declarationsAt } from '#shared/functions/declarations.ts'
import { MATH_MODULE } from '#shared/functions/math.ts'
import { isCode, isTypeScript } from '#shared/functions/module-names.ts'
import type { Setting } from '#shared/schema/setting.ts'
import type { KeyPath } from '#shared/value.ts'
import { useBinding, useEntry } from '../../controls/binding.ts'
import { type ControlProps, Typed } from '../../controls/controls.tsx'
import { AS_TEXT } from '../../controls/value-text.ts'
import { useCall } from '../../core/api.ts'
import { DiskNotice } from '../../core/DiskNotice.tsx'
import { useEditor } from '../../core/editor-store.ts'
import { type FileRef, useFileText } from '../../core/file-text.ts'
import { useWorkspace } from '../../core/location.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { openDialog } from '../../ui/dialogs.tsx'
import { Field, Problems } from '../../ui/Field.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { useTyping } from '../../ui/typing.tsx'

// The controls for TypeScript: a Code step's own, and a module's.

const CodeEditor = lazy(() => import('../code/CodeEditor.tsx'))

const [FEWEST_LINES, MOST_LINES] = [8, 24]

function StepCode({ setting, path, isField }: { setting: Setting; path: KeyPath; isField?: boolean }): ReactNode {
  const { value, set } = useBinding(path)
  const { text, type } = useTyping(value, AS_TEXT, set)
  const file = useEditor(({ document }) => document?.data)
  const info = useEditor((editor) => editor.info)
  const declarations = useMemo(() => declarationsAt(file && siteOf(file, spotAt(file, path), info)), [file, path, info])
  const lines = Math.min(Math.max(text.split('\n').length + 1, FEWEST_LINES), MOST_LINES)
  return (
    <div className={`code-frame ${isField ? '' : 'tall'}`} style={isField ? { height: lines * 20 + 14 } : undefined}>
      <Suspense>
        <CodeEditor
          label={setting.label}
          text={text}
          declarations={declarations}
          placeholder={setting.placeholder}
          isField={isField}
          onChange={type}
        />
      </Suspense>
    </div>
  )
}

function CodeDialog({ setting, path, onClose }: { setting: Setting; path: KeyPath; onClose(): void }): ReactNode {
  return (
    <Dialog title={setting.label} size="wide" onClose={onClose}>
      <StepCode setting={setting} path={path} />
      <Problems problems={useBinding(path).problems} />
      <div className="row">
        <span className="grow muted">{setting.help} What it logs with console.log shows in Events.</span>
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}

export function TypeScriptControl({ setting, path, binding }: ControlProps): ReactNode {
  const enlarge = (): void => openDialog((close) => <CodeDialog setting={setting} path={path} onClose={close} />)
  return (
    <Field
      label={setting.label}
      help={setting.help}
      problems={binding.problems}
      aside={<IconButton icon={Maximize2} label="Edit in a larger window" onClick={enlarge} />}
    >
      {() => <StepCode setting={setting} path={path} isField />}
    </Field>
  )
}

function starterFor(module: string, name: string): string {
  const [text, result] = isTypeScript(module) ? [': string', ': { words: number }'] : ['', '']
  return `/** Counts the words of a text. */\nexport function ${name}(text${text})${result} {\n  return { words: text.match(/\\S+/g)?.length ?? 0 }\n}\n`
}

function ModuleDialog({ place, starter, onClose }: { place: FileRef; starter: string; onClose(): void }): ReactNode {
  const file = useFileText(place, starter)
  const { text, base, onDisk, error, change, save, discard } = file
  const isNew = onDisk === null && base === ''
  return (
    <Dialog title={place.path} size="wide" holdsText onClose={onClose}>
      {error && <Notice tone="error">{error}</Notice>}
      {!isNew && <DiskNotice file={file} />}
      <div className="code-frame tall" data-own-undo>
        <Suspense>
          {text !== undefined && (
            <CodeEditor label="The module" text={text} declarations={declarationsAt()} onChange={change} />
          )}
        </Suspense>
      </div>
      <div className="row">
        <span className="grow muted">A step can call any function that this file exports.</span>
        {!isNew && text !== base && <Button onClick={discard}>Discard</Button>}
        <Button look="primary" disabled={text === undefined} onClick={async () => (await save()) && onClose()}>
          Save
        </Button>
      </div>
    </Dialog>
  )
}

export function ModuleControl({ setting, path, binding }: ControlProps): ReactNode {
  const workspace = useWorkspace()
  const { data: files = [] } = useCall('workspaces.files', { workspace }, 'workflows')
  const named = textOf(useEntry(path).function)
  const module = textOf(binding.value)
  const found = useEditor(({ info }) => info.modules[module])
  const isMissing =
    found && !Array.isArray(found) && found.code === 'file_unusable' && found.details.systemCode === 'ENOENT'
  const isThere = isCode(module) && !isMissing

  function open(): void {
    const chosen = isCode(module) ? module : 'functions.ts'
    const starter = starterFor(chosen, module !== MATH_MODULE && /^[a-z_]\w*$/i.test(named) ? named : 'countWords')
    binding.set(chosen)
    openDialog((close) => <ModuleDialog place={{ workspace, path: chosen }} starter={starter} onClose={close} />)
  }

  const button = (
    <Button look="quiet" icon={isThere ? Pencil : Plus} onClick={open}>
      {isThere ? 'Edit' : isCode(module) ? 'Create' : 'Write your own'}
    </Button>
  )
  return (
    <Typed
      wording={setting}
      binding={binding}
      look="mono"
      aside={button}
      suggestions={[MATH_MODULE, ...files.filter(isCode)]}
    />
  )
}
