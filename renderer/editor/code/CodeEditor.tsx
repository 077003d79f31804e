import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { Problem } from '#shared/flow/check/check.ts'
import type { Place } from '#shared/flow/file/yaml.ts'
import { focusIsAbove } from '../../core/focused-field.ts'
import { type Assistant, assistants } from './assistance.ts'
import { applyChanges, difference, evened } from './changes.ts'
import { editor, MarkerSeverity } from './monaco.ts'
import { declare } from './typescript.ts'
import './code.css'

interface CodeEditorProps {
  label: string
  text: string
  problems?: readonly Pick<Problem, 'severity' | 'message' | 'line' | 'column'>[]
  reveal?: Place
  /** Lines to tint. */
  marked?: readonly { start: Place; end: Place }[]
  /** As `reveal`, but it leaves the focus where it is, and `onCursor` does not hear of it. */
  show?: Place
  assistant?: Assistant
  /** Makes it TypeScript, which may use what this declares. */
  declarations?: string
  /** It is one field among others: it takes no focus, and leaves the wheel to them at its ends. */
  isField?: boolean
  placeholder?: string
  onChange(text: string): void
  onCursor?(place: Place): void
}

/** The source of the moves that are not the person's own. */
const UNTOLD = 'untold'

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  // JSON is YAML too.
  language: 'yaml',
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12,
  lineHeight: 20,
  tabSize: 2,
  insertSpaces: true,
  wordWrap: 'on',
  wrappingIndent: 'deepIndent',
  minimap: { enabled: false },
  padding: { top: 12, bottom: 12 },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, useShadows: false },
  overviewRulerBorder: false,
  lineNumbersMinChars: 4,
  fixedOverflowWidgets: true,
  unusualLineTerminators: 'off',
  wordBasedSuggestions: 'off',
  quickSuggestions: { other: true, strings: true, comments: false },
  acceptSuggestionOnEnter: 'smart',
  suggestLineHeight: 24,
  guides: { indentation: false },
}

const AS_TYPESCRIPT: editor.IStandaloneEditorConstructionOptions = {
  language: 'typescript',
  wrappingIndent: 'indent',
  quickSuggestions: { other: true, strings: false, comments: false },
}

const AS_FIELD: editor.IStandaloneEditorConstructionOptions = {
  padding: { top: 6, bottom: 6 },
  scrollbar: { ...OPTIONS.scrollbar, alwaysConsumeMouseWheel: false },
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 8,
  folding: false,
  overviewRulerLanes: 0,
  renderLineHighlightOnlyWhenFocus: true,
  tabFocusMode: true,
}

export default function CodeEditor({
  label,
  text,
  problems,
  reveal,
  marked,
  show,
  assistant,
  declarations,
  isField,
  placeholder,
  onChange,
  onCursor,
}: CodeEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<editor.IStandaloneCodeEditor>()
  // The text that Monaco stands for. Null while it is being brought up to date.
  const held = useRef<string | null>(text)
  // What has been typed but has not come back as `text` yet. It may come back late, and must not undo later keys.
  const echoes = useRef<string[]>([])
  const isTypeScript = declarations !== undefined
  const report = useEffectEvent(onChange)
  const reportCursor = useEffectEvent((place: Place) => onCursor?.(place))

  useEffect(() => {
    if (!host.current) return
    const made = editor.create(host.current, {
      ...OPTIONS,
      ...(isTypeScript && AS_TYPESCRIPT),
      ...(isField && AS_FIELD),
      placeholder,
      value: evened(held.current ?? ''),
      ariaLabel: label,
    })
    made.getModel()?.setEOL(editor.EndOfLineSequence.LF)
    made.onDidChangeModelContent(({ changes }) => {
      if (held.current === null) return
      held.current = applyChanges(held.current, changes)
      echoes.current.push(held.current)
      report(held.current)
    })
    made.onDidChangeCursorPosition(({ position, source }) => {
      if (held.current !== null && source !== UNTOLD)
        reportCursor({ line: position.lineNumber, column: position.column })
    })
    if (!isField && !focusIsAbove(host.current)) made.focus()
    setView(made)
    return () => made.dispose()
  }, [label, isTypeScript, isField, placeholder])

  useEffect(() => {
    if (declarations === undefined) return
    declare(declarations)
    // All editors share one checker.
    const listener = view?.onDidFocusEditorText(() => declare(declarations))
    return () => listener?.dispose()
  }, [view, declarations])

  useEffect(() => {
    const model = view?.getModel()
    const echo = echoes.current.lastIndexOf(text)
    echoes.current = echo < 0 ? [] : echoes.current.slice(echo + 1)
    if (!view || !model || echo >= 0 || held.current === text) return
    held.current = null
    const { start, end, text: replacement } = difference(model.getValue(), evened(text))
    const [from, to] = [model.getPositionAt(start), model.getPositionAt(end)]
    model.applyEdits([
      {
        range: {
          startLineNumber: from.lineNumber,
          startColumn: from.column,
          endLineNumber: to.lineNumber,
          endColumn: to.column,
        },
        text: replacement,
      },
    ])
    held.current = text
    const after = model.getPositionAt(start + replacement.length)
    view.setPosition(after, UNTOLD)
    view.revealPositionInCenterIfOutsideViewport(after)
  }, [view, text])

  useEffect(() => {
    const model = view?.getModel()
    if (!model) return
    const markers = (problems ?? []).map(({ severity, message, line, column }) => {
      const { lineNumber, column: startColumn } = model.validatePosition({ lineNumber: line, column })
      const endColumn =
        model.getWordAtPosition({ lineNumber, column: startColumn })?.endColumn ?? model.getLineMaxColumn(lineNumber)
      return {
        message,
        severity: severity === 'error' ? MarkerSeverity.Error : MarkerSeverity.Warning,
        startLineNumber: lineNumber,
        endLineNumber: lineNumber,
        startColumn,
        endColumn,
      }
    })
    editor.setModelMarkers(model, 'check', markers)
  }, [view, problems])

  useEffect(() => {
    const model = view?.getModel()
    if (model && assistant) assistants.set(model, assistant)
  }, [view, assistant])

  const tints = useMemo(() => view?.createDecorationsCollection(), [view])
  useEffect(() => {
    // Without new ones, Monaco moves the old along with what is typed.
    if (!marked) return
    tints?.set(
      marked.map(({ start, end }) => ({
        range: {
          startLineNumber: start.line,
          startColumn: start.column,
          endLineNumber: end.line,
          endColumn: end.column,
        },
        options: { isWholeLine: true, className: 'marked-line', linesDecorationsClassName: 'marked-edge' },
      })),
    )
  }, [tints, marked])

  useEffect(() => {
    if (!view || !show) return
    view.setPosition({ lineNumber: show.line, column: show.column }, UNTOLD)
    view.revealLineNearTop(show.line, editor.ScrollType.Immediate)
  }, [view, show])

  useEffect(() => {
    if (!view || !reveal) return
    view.setPosition({ lineNumber: reveal.line, column: reveal.column })
    view.revealLineInCenterIfOutsideViewport(reveal.line)
    view.focus()
  }, [view, reveal])

  return <div ref={host} className="code-editor" />
}
