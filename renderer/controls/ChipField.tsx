import { Variable } from 'lucide-react'
import { type ReactNode, useCallback, useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { create } from 'zustand'
import { chipLooks } from '#shared/assist/chip-look.ts'
import { type Notation, spansIn } from '#shared/assist/chip-text.ts'
import { hasTemplate, textsIn } from '#shared/expr/template.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import { unfinishedText } from '#shared/flow/file/unfinished.ts'
import type { Evaluation } from '#shared/schema/setting.ts'
import type { Json, KeyPath } from '#shared/value.ts'
import { endUndoGroup, isEditable, useEditor } from '../core/editor-store.ts'
import { useHalfTyped } from '../core/half-typed.ts'
import type { Labelling } from '../ui/Field.tsx'
import { ChipOptions } from './ChipOptions.tsx'
import type { ChipEditor, ChipEditorProps } from './chip-editor.ts'
import { FieldPicker } from './FieldPicker.tsx'
import { addInsertTarget, useInsertTargets } from './insert-target.ts'
import { useDeferredSite } from './site.ts'
import { ValuePreview } from './ValuePreview.tsx'
import './chips.css'
import './expressions.css'

interface ChipFieldProps extends Partial<Labelling> {
  /** The setting of the open workflow that it is part of, which decides what it can read. It may go deeper. */
  path: KeyPath
  /** The text as the file has it, with its `{{ }}`. */
  value: string
  onChange(text: string): void
  /** What the text stands for, where its worked-out value should show under the field. */
  preview?: Json
  /** It takes line breaks. */
  lines?: boolean
  /** The text is JSON, with its templates inside strings. */
  isJson?: boolean
  /** Whole values to offer, such as the workspace's files. */
  suggestions?: readonly string[]
  /** `tall` and `mono`. */
  className?: string
  placeholder?: string
  autoFocus?: boolean
  'aria-label'?: string
}

const useLoaded = create<{ Editor?: typeof ChipEditor }>(() => ({}))

async function loadEditor(): Promise<void> {
  useLoaded.setState({ Editor: (await import('./chip-editor.ts')).ChipEditor })
}

/** For where templates do not count, and for the moment until CodeMirror is there. */
function PlainField(props: ChipFieldProps): ReactNode {
  const { path, value, onChange, preview, lines, isJson, suggestions, className = '', ...rest } = props
  const list = useId()
  const Input = lines ? 'textarea' : 'input'
  return (
    <>
      <Input
        {...rest}
        className={`input ${className}`}
        list={suggestions && list}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  )
}

function ExpressionField({ evaluation, ...props }: ChipFieldProps & { evaluation: Evaluation }): ReactNode {
  const { path, value, onChange, preview, lines, isJson, suggestions, className = '', placeholder = '', id } = props
  const previewId = useId()
  const Editor = useLoaded((loaded) => loaded.Editor)
  const canEdit = useEditor(isEditable)
  const site = useDeferredSite(path)
  const frame = useRef<HTMLDivElement>(null)
  const editor = useRef<ChipEditor>(undefined)
  const [isHalfTyped, setHalfTyped] = useState(false)
  const [isPicking, setPicking] = useState(false)
  /** Where the chip starts whose options are shown. */
  const [opened, open] = useState<number>()
  const [isReady, setReady] = useState(Editor !== undefined)

  const notation: Notation = evaluation === 'expression' ? 'bare' : isJson ? 'json' : 'template'
  const isWorkedOut =
    preview !== undefined &&
    unfinishedText(preview) === undefined &&
    (notation === 'bare' ? value.trim() !== '' : textsIn(preview).some(([, text]) => hasTemplate(text)))
  const attributes = Object.entries({
    id,
    'aria-label': props['aria-label'],
    'aria-labelledby': !props['aria-label'] && id && `${id}-label`,
    'aria-invalid': `${props['aria-invalid'] === true}`,
    'aria-describedby': [props['aria-describedby'], isWorkedOut && previewId].filter(Boolean).join(' '),
    'aria-disabled': !canEdit && 'true',
  }).flatMap(([name, text]) => (text ? [[name, text]] : []))
  const settings: ChipEditorProps = {
    path,
    value,
    notation,
    suggestions,
    placeholder,
    lookOf: useMemo(() => chipLooks(site), [site]),
    takesLines: Boolean(lines),
    isEditable: canEdit,
    attributes: Object.fromEntries(attributes),
    // At once, or a drawing in between would put the old text back.
    onChange: (text) => flushSync(() => onChange(text)),
    onHalfTyped: setHalfTyped,
    onOpenChip: ({ from }) => open(from),
    onAskForField: () => setPicking(true),
  }

  useLayoutEffect(() => {
    if (editor.current) return editor.current.update(settings)
    if (!Editor || !frame.current) return
    const plain = frame.current.querySelector<HTMLInputElement>('.input:focus')
    editor.current = new Editor(frame.current, settings)
    if (plain) editor.current.focus({ anchor: plain.selectionStart ?? 0, head: plain.selectionEnd ?? 0 })
    else if (props.autoFocus && isReady) editor.current.focus()
    setReady(true)
  })
  useLayoutEffect(() => {
    if (!useLoaded.getState().Editor) requestIdleCallback(loadEditor, { timeout: 1000 })
    return () => {
      editor.current?.destroy()
      editor.current = undefined
    }
  }, [])

  // A label names and focuses only the browser's own fields.
  useLayoutEffect(() => {
    const label = id && document.querySelector(`label[for="${id}"]`)
    if (label instanceof HTMLElement)
      Object.assign(label, { id: `${id}-label`, onclick: () => editor.current?.focus() })
  }, [id])

  /** What is put in by pointing is undone by itself. */
  const insert = useCallback((source: string): void => {
    endUndoGroup()
    editor.current?.insert(source)
    endUndoGroup()
  }, [])
  const setting = JSON.stringify(path.slice(0, path[0] === 'nodes' || path[0] === 'edges' ? 3 : 1))
  useEffect(
    () => (frame.current ? addInsertTarget({ element: frame.current, path: JSON.parse(setting), insert }) : undefined),
    [setting, insert],
  )
  useEffect(() => {
    if (!isHalfTyped) return
    useHalfTyped.setState({ path: JSON.parse(setting) })
    return () => useHalfTyped.setState({ path: undefined })
  }, [isHalfTyped, setting])

  const chip = opened === undefined ? undefined : spansIn(value, notation).find(({ from }) => from === opened)
  return (
    <div className="expression">
      <div
        ref={frame}
        className={isReady ? `input chip-field ${className}` : undefined}
        data-invalid={props['aria-invalid'] || undefined}
        onFocusCapture={({ currentTarget }) => useInsertTargets.setState({ lastFocused: currentTarget })}
      >
        {!isReady && <PlainField {...props} />}
      </div>
      <FieldPicker
        path={path}
        isOpen={isPicking}
        onOpenChange={setPicking}
        onPick={({ expression }) => insert(expression)}
        onClosed={() => editor.current?.focus()}
      >
        <button
          type="button"
          className="insert-field"
          tabIndex={-1}
          aria-label="Insert data"
          title="Insert data (Ctrl+Space)"
        >
          <Variable />
        </button>
      </FieldPicker>
      {chip && editor.current && (
        <ChipOptions
          chip={chip}
          path={path}
          isBare={notation === 'bare'}
          anchor={frame}
          editor={editor.current}
          onClose={() => open(undefined)}
        />
      )}
      {isWorkedOut && (
        <ValuePreview
          id={previewId}
          path={path}
          value={preview}
          evaluation={evaluation}
          hidesFault={isHalfTyped || props['aria-invalid'] === true}
        />
      )}
    </div>
  )
}

/**
 * A field for a place in the file. Where the setting takes templates or an expression, it shows them as chips,
 * completes them, and takes what is picked or dropped. Anywhere else it is a plain field.
 */
export function ChipField(props: ChipFieldProps): ReactNode {
  const evaluation = useEditor(({ document }) => spotAt(document?.data ?? {}, props.path).setting?.evaluation)
  // A one-line field would drop the line breaks of what the file holds, and changing to one would drop the focus.
  const hasHadLines = useRef(false)
  hasHadLines.current ||= props.value.includes('\n')
  const lines = props.lines || hasHadLines.current
  return evaluation ? (
    <ExpressionField {...props} lines={lines} evaluation={evaluation} />
  ) : (
    <PlainField {...props} lines={lines} />
  )
}
