import { editor } from 'monaco-editor/editor'
import EditorWorker from 'monaco-editor/editor/editor.worker.js?worker'
import TypeScriptWorker from 'monaco-editor/languages/features/typescript/ts.worker.js?worker'
import 'monaco-editor/features/bracketMatching/register.js'
import 'monaco-editor/features/clipboard/register.js'
import 'monaco-editor/features/codicon/register.js'
import 'monaco-editor/features/comment/register.js'
import 'monaco-editor/features/find/register.js'
import 'monaco-editor/features/folding/register.js'
import 'monaco-editor/features/hover/register.js'
import 'monaco-editor/features/linesOperations/register.js'
import 'monaco-editor/features/multicursor/register.js'
import 'monaco-editor/features/placeholderText/register.js'
import 'monaco-editor/features/snippet/register.js'
// The `suggest` feature leaves out the list itself.
import 'monaco-editor/editor/contrib/suggest/browser/suggestController.js'
import 'monaco-editor/features/toggleTabFocusMode/register.js'
import 'monaco-editor/features/wordOperations/register.js'
import 'monaco-editor/languages/definitions/yaml/register.js'

// Monaco with only the features that are used, in the window's colours.

const getWorker = (_: string, label: string): Worker =>
  label === 'typescript' ? new TypeScriptWorker() : new EditorWorker()
Object.assign(globalThis, { MonacoEnvironment: { getWorker } })

/** Monaco takes colours only as hex, so the tokens are read off an element. */
function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'))
  probe.style.color = `var(--${token})`
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? []
  probe.remove()
  return `#${channels
    .slice(0, 3)
    .map((channel) => Number(channel).toString(16).padStart(2, '0'))
    .join('')}`
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)')

function applyTheme(): void {
  const tints = {
    '': 'text',
    type: 'accent',
    'string.yaml': 'text',
    string: 'text',
    'number.yaml': 'teal',
    number: 'teal',
    'keyword.yaml': 'amber',
    'keyword.ts': 'accent',
    'string.ts': 'amber',
    'type.identifier.ts': 'teal',
    comment: 'muted',
    delimiter: 'muted',
    operators: 'muted',
  }
  editor.defineTheme('stepwell', {
    base: prefersDark.matches ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries(tints).map(([token, tint]) => ({ token, foreground: colourOf(tint) })),
    colors: {
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, colourOf('muted')])),
      'editor.background': colourOf('raised'),
      'editor.foreground': colourOf('text'),
      'editorLineNumber.foreground': colourOf('muted'),
      'editorLineNumber.activeForeground': colourOf('text'),
      'editor.lineHighlightBackground': `${colourOf('muted')}14`,
      'editor.placeholder.foreground': colourOf('muted'),
      'editor.lineHighlightBorder': '#00000000',
      'editorWidget.background': colourOf('raised'),
      'editorWidget.border': colourOf('line-strong'),
      'editorHoverWidget.border': colourOf('line-strong'),
      'editorSuggestWidget.selectedBackground': `${colourOf('accent')}1c`,
      'editorSuggestWidget.selectedForeground': colourOf('text'),
      'editorSuggestWidget.selectedIconForeground': colourOf('accent'),
      'editorSuggestWidget.highlightForeground': colourOf('accent'),
      'editorSuggestWidget.focusHighlightForeground': colourOf('accent'),
      ...Object.fromEntries(
        ['variable', 'module', 'field', 'function', 'enumeratorMember'].map((kind) => [
          `symbolIcon.${kind}Foreground`,
          colourOf('muted'),
        ]),
      ),
      'editor.selectionBackground': `${colourOf('accent')}38`,
    },
  })
  editor.setTheme('stepwell')
}

applyTheme()
prefersDark.addEventListener('change', applyTheme)
void document.fonts.load('12px "JetBrains Mono Variable"').then(() => editor.remeasureFonts())

export { editor, languages, MarkerSeverity, type Position } from 'monaco-editor/editor'
