import type { ReactNode } from 'react'
import { isError } from '#shared/flow/check/check.ts'
import { surroundings } from '../controls/last-run.ts'
import { setText, useEditor } from '../core/editor-store.ts'
import { showInYaml } from '../core/problems.ts'
import CodeEditor from './code/CodeEditor.tsx'
import { useSelectionSync } from './useSelectionSync.ts'

const MOST_LISTED = 50
const ASSISTANT = { surroundings }

export default function YamlView(): ReactNode {
  const { text, problems, reveal } = useEditor()
  const following = useSelectionSync()
  return (
    <div className="yaml-view">
      <CodeEditor
        label="The workflow’s YAML"
        text={text}
        problems={problems}
        reveal={reveal}
        assistant={ASSISTANT}
        {...following}
        onChange={(typed) => setText(typed, 'yaml')}
      />
      {problems.length > 0 && (
        <section className="yaml-problems" aria-label="Problems">
          {[...problems.slice(0, MOST_LISTED).entries()].map(([place, problem]) => (
            <button key={place} type="button" className="pick" onClick={() => showInYaml(problem)}>
              <span className={`figures ${isError(problem) ? 'is-error' : 'is-warning'}`}>Line {problem.line}</span>
              {problem.message}
            </button>
          ))}
        </section>
      )}
    </div>
  )
}
