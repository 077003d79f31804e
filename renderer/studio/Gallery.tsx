import { Plus, Sparkles } from 'lucide-react'
import { type ReactNode, useEffect, useId, useState } from 'react'
import { modelOf, textOf } from '#shared/flow/canvas/model.ts'
import { EMPTY_WORKSPACE } from '#shared/flow/check/workspace-info.ts'
import { TEMPLATES, type Template } from '#shared/studio.ts'
import { triggerDefinitions } from '#shared/triggers/registry.ts'
import { analyseInWorker } from '../core/analysis-client.ts'
import { call } from '../core/api.ts'
import { matching, reveal } from '../ui/Finder.tsx'
import { SearchField } from '../ui/SearchField.tsx'
import { toastError } from '../ui/toasts.tsx'
import { type Sketch, TemplatePicture } from './TemplatePicture.tsx'
import './gallery.css'

export type Start = 'blank' | 'compose' | Template

const STARTS: readonly { value: Start; label: string; help: string }[] = [
  { value: 'blank', label: 'Blank', help: 'An empty canvas.' },
  { value: 'compose', label: 'Compose with AI', help: 'Say what it should do, and get a draft.' },
  ...TEMPLATES,
]

/** By template, with the words that it can be found by. */
type Sketches = Map<string, Sketch & { words: string }>

async function readSketches(): Promise<Sketches> {
  const sketches: Sketches = new Map()
  for (const [name, { text, trigger }] of Object.entries(await call('templates.list', {}))) {
    const { document, layout } = await analyseInWorker({ name, text, info: EMPTY_WORKSPACE, placed: {} })
    if (!document) continue
    const model = modelOf(document.data)
    const words = [
      textOf(document.data.description),
      trigger && triggerDefinitions[trigger].label,
      ...model.steps.flatMap(({ title, summary, definition }) => [title, summary, definition?.label]),
    ]
    sketches.set(name, { model, layout, trigger, words: words.join(' ') })
  }
  return sketches
}

interface GalleryProps {
  value: Start | undefined
  /** With nothing, if the search has found nothing. */
  onChange(start: Start | undefined): void
}

/** What a new workflow can start from. It belongs in a form, which a double click sends. */
export function Gallery({ value, onChange }: GalleryProps): ReactNode {
  const name = useId()
  const [typed, setTyped] = useState('')
  const [sketches, setSketches] = useState<Sketches>(new Map())
  useEffect(() => {
    readSketches().then(setSketches, toastError)
  }, [])

  function find(words: string): { key: Start; label: string; detail: string }[] {
    const entries = STARTS.map(({ value: key, label, help: detail }) => {
      return { key, label, detail, words: sketches.get(key)?.words, choose: () => onChange(key) }
    })
    return matching(entries, words)
  }
  const found = find(typed)
  // What the search hides is never what Create makes.
  const chosen = found.some(({ key }) => key === value) ? value : found[0]?.key
  useEffect(() => {
    if (chosen !== value) onChange(chosen)
  })

  return (
    <>
      <SearchField
        label="Search the templates"
        value={typed}
        onChange={(words) => {
          setTyped(words)
          onChange(find(words)[0]?.key)
        }}
      />
      <div className="gallery" role="radiogroup" aria-label="Start from">
        {found.map(({ key, label, detail }) => {
          const sketch = sketches.get(key)
          return (
            <label
              key={key}
              ref={key === value ? reveal : undefined}
              onDoubleClick={({ currentTarget }) => key !== 'compose' && currentTarget.form?.requestSubmit()}
            >
              <input type="radio" name={name} checked={key === value} onChange={() => onChange(key)} />
              <span className="gallery-picture">
                {sketch ? (
                  <TemplatePicture {...sketch} />
                ) : key === 'blank' ? (
                  <Plus />
                ) : (
                  key === 'compose' && <Sparkles />
                )}
              </span>
              <strong className="one-line">{label}</strong>
              <small className="one-line" title={detail}>
                {detail}
              </small>
            </label>
          )
        })}
        {found.length === 0 && <p className="muted">No template has those words.</p>}
      </div>
    </>
  )
}
