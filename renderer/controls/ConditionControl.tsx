import { Plus } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { readCondition } from '#shared/conditions/read.ts'
import { textOf } from '#shared/flow/canvas/model.ts'
import type { Wording } from '#shared/schema/setting.ts'
import type { KeyPath } from '#shared/value.ts'
import { endUndoGroup } from '../core/editor-store.ts'
import { useFieldDraft } from '../core/field-drafts.ts'
import { Button } from '../ui/Button.tsx'
import { Segments } from '../ui/choices.tsx'
import { isInvalid, Notes } from '../ui/Field.tsx'
import { Notice } from '../ui/Notice.tsx'
import { type TextCodec, useTyping } from '../ui/typing.tsx'
import type { Binding } from './binding.ts'
import { ConditionRow } from './ConditionRow.tsx'
import { BLANK_ROW, changeRow, type Draft, type DraftRow, draftOf, lackOf, writeDraft } from './condition-drafts.ts'
import { Typed } from './controls.tsx'
import { useDeferredSite } from './site.ts'
import { ValuePreview } from './ValuePreview.tsx'
import { Views } from './Views.tsx'

const VIEWS = [
  { value: 'rows', label: 'Rows' },
  { value: 'expression', label: 'Expression' },
] as const
const MATCHES = [
  { value: 'all', label: 'All' },
  { value: 'any', label: 'Any' },
] as const

/** The rows are kept as a field's text is, so what is typed in one stays, though the file cannot hold it. */
const AS_DRAFT: TextCodec = {
  format: (value) => JSON.stringify(draftOf(readCondition(textOf(value)) ?? { match: 'all', rows: [] })),
  parse: (text) => writeDraft(JSON.parse(text)) || undefined,
}

interface ConditionProps {
  setting: Wording
  path: KeyPath
  binding: Binding
  /** What is shown while there is no condition. */
  firstRow?: DraftRow
  /** What the file says until a row is touched, where it has to say something. */
  blank?: string
}

function ConditionRows({
  setting,
  path,
  binding,
  firstRow = BLANK_ROW,
  aside,
}: ConditionProps & { aside: ReactNode }): ReactNode {
  const site = useDeferredSite(path)
  const id = useId()
  const frame = useRef<HTMLFieldSetElement>(null)
  const { text, type } = useTyping(binding.value, AS_DRAFT, binding.set, useFieldDraft([...path, 'rows']))
  const draft: Draft = JSON.parse(text)
  const rows = draft.rows.length > 0 ? draft.rows : [firstRow]
  // Such a row says so itself.
  const isLacking = draft.rows.some(lackOf)

  function change(next: Partial<Draft>, isTyping = false): void {
    if (!isTyping) endUndoGroup()
    type(JSON.stringify({ ...draft, ...next }))
  }
  function changeAndFocus(next: DraftRow[], place: number): void {
    flushSync(() => change({ rows: next }))
    frame.current?.querySelectorAll<HTMLElement>('.condition-row > .field-button')[Math.max(place, 0)]?.focus()
  }

  return (
    <fieldset ref={frame} className="field" aria-label={setting.label} aria-describedby={`${id}-notes`}>
      <div className="row">
        <span className="field-label grow">{setting.label}</span>
        {aside}
      </div>
      {rows.length > 1 && (
        <div className="row field-help">
          <Segments label="Match" value={draft.match} choices={MATCHES} onChange={(match) => change({ match })} />
          of these
        </div>
      )}
      {[...rows.entries()].map(([place, row]) => (
        <ConditionRow
          key={place}
          label={`Condition ${place + 1}`}
          path={path}
          site={site}
          draft={row}
          onChange={(part) => change({ rows: rows.with(place, changeRow(row, part, site)) }, 'text' in part)}
          onRemove={() => changeAndFocus(rows.toSpliced(place, 1), place - 1)}
        />
      ))}
      {rows.at(-1)?.field && (
        <div className="add-rows">
          <Button look="quiet" icon={Plus} onClick={() => changeAndFocus([...rows, BLANK_ROW], rows.length)}>
            Add a condition
          </Button>
        </div>
      )}
      {binding.value !== undefined && !isLacking && (
        <ValuePreview
          id={`${id}-now`}
          path={path}
          value={binding.value}
          evaluation="expression"
          hidesFault={isInvalid(binding.problems)}
        />
      )}
      <Notes id={`${id}-notes`} help={setting.help} problems={isLacking ? [] : binding.problems} />
    </fieldset>
  )
}

/** A condition as rows, or as the expression that they are written as. */
export function ConditionControl(props: ConditionProps): ReactNode {
  const { setting, binding, blank } = props
  const inRows: Binding = {
    ...binding,
    value: blank !== undefined && textOf(binding.value) === blank ? undefined : binding.value,
    set: (value) => binding.set(value ?? blank),
  }
  const [chosen, choose] = useState<'rows' | 'expression'>()
  const fitsRows = readCondition(textOf(inRows.value)) !== undefined
  const view = fitsRows ? (chosen ?? 'rows') : 'expression'
  const [isRefused, setRefused] = useState(false)

  // An expression that is being typed keeps its field, though it may come to fit rows.
  const typing: Binding = {
    ...binding,
    set(value) {
      choose('expression')
      setRefused(false)
      binding.set(value)
    },
  }
  function switchTo(next: typeof view): void {
    choose(next)
    setRefused(!fitsRows)
  }
  function startAgain(): void {
    endUndoGroup()
    inRows.set(undefined)
    setRefused(false)
  }

  return (
    <Views label={setting.label} view={view} choices={VIEWS} onChange={switchTo}>
      {(aside) =>
        view === 'rows' ? (
          <ConditionRows {...props} binding={inRows} aside={aside} />
        ) : (
          <>
            <Typed wording={setting} binding={typing} look="mono" lines aside={aside} />
            {isRefused && (
              <Notice action={<Button onClick={startAgain}>Start again with rows</Button>}>
                Rows cannot show this expression.
              </Notice>
            )}
          </>
        )
      }
    </Views>
  )
}
