import 'monaco-editor/features/parameterHints/register.js'
import 'monaco-editor/languages/definitions/typescript/register.js'
import { ScriptTarget, typescriptDefaults } from 'monaco-editor/languages/features/typescript/register.js'

// TypeScript's own checker and completion, for the sandbox's code.

/** A `return` or an `await` outside a function, and an import of a file that the editor has not been given. */
const EXPECTED = [1108, 1375, 1378, 1431, 1432, 2307, 2792]
/** Each text is a module, so that its names neither clash with another's nor with those of the run. */
const FORCE_MODULES = 3

typescriptDefaults.setCompilerOptions({
  target: ScriptTarget.ESNext,
  lib: ['esnext'],
  allowNonTsExtensions: true,
  moduleDetection: FORCE_MODULES,
  strict: false,
})
typescriptDefaults.setDiagnosticsOptions({ diagnosticCodesToIgnore: EXPECTED, noSuggestionDiagnostics: true })

export function declare(declarations: string): void {
  typescriptDefaults.setExtraLibs([{ content: declarations, filePath: 'sandbox.d.ts' }])
}
