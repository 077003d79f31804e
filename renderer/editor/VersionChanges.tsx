import { type ReactNode, useMemo, useState } from 'react'
import { inLines } from '#shared/debug/test-file.ts'
import { compareVersions, type Difference } from '#shared/flow/canvas/differences.ts'
import { modelOf, shownAs } from '#shared/flow/canvas/model.ts'
import { documentOf } from '#shared/flow/edit/document.ts'
import { lineDiff } from '#shared/line-diff.ts'
import { clipped } from '#shared/wording.ts'
import { Diff } from '../ui/Diff.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { StillCanvas } from './canvas/StillCanvas.tsx'

const KINDS = { added: 'Added', removed: 'Removed', changed: 'Changed' }
const MOST_LISTED = 200
const LONGEST_VALUE = 600

function Setting({ label, before, after }: Difference['settings'][number]): ReactNode {
  const [was, is] = [before, after].map((value) => (value === undefined ? undefined : inLines(value) || '""'))
  // Of a long prompt, only the lines that differ.
  const isLong = was !== undefined && is !== undefined && `${was}${is}`.includes('\n')
  const lines = isLong ? lineDiff(was, is).split('\n') : []
  const side = (sign: string, whole: string | undefined): string | undefined =>
    isLong ? lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n') : whole
  const [removed, added] = [side('-', was), side('+', is)]
  return (
    <div>
      <dt className="muted">{label}</dt>
      <dd className="mono">
        {removed && <del>{clipped(removed, LONGEST_VALUE)}</del>}
        {added && <ins>{clipped(added, LONGEST_VALUE)}</ins>}
      </dd>
    </div>
  )
}

function Row({
  difference,
  isPicked,
  onPick,
}: {
  difference: Difference
  isPicked: boolean
  onPick(): void
}): ReactNode {
  const { kind, part, title, settings } = difference
  return (
    <li className={`is-${kind}`} ref={(row) => (isPicked ? row?.scrollIntoView({ block: 'nearest' }) : undefined)}>
      <button type="button" className="pick" aria-current={isPicked} onClick={onPick}>
        <span className="one-line grow" title={title}>
          {part === 'note' ? `Note: ${title}` : title}
        </span>
        <span className="change-kind">{KINDS[kind]}</span>
      </button>
      {settings.length > 0 && (kind === 'changed' || isPicked) && (
        <dl>
          {settings.map((setting) => (
            <Setting key={setting.label} {...setting} />
          ))}
        </dl>
      )}
    </li>
  )
}

interface VersionChangesProps {
  before: string
  after: string
  pane: 'canvas' | 'yaml'
}

/** What differs between two texts of a workflow. One that does not parse can be compared only line by line. */
export function VersionChanges({ before, after, pane }: VersionChangesProps): ReactNode {
  const [picked, pick] = useState<string>()
  const compared = useMemo(() => {
    const [earlier, later] = [documentOf(before), documentOf(after)]
    if (!earlier || !later) return undefined
    const { differences, drawing } = compareVersions(earlier.data, later.data)
    const model = modelOf(drawing)
    // A folded group has the changes of what it hides.
    const classes = new Map([
      ...differences.map(({ key }) => [shownAs(model, key), 'is-changed'] as const),
      ...differences.map(({ key, kind }) => [key, `is-${kind}`] as const),
    ])
    return { differences, classes, text: JSON.stringify(drawing) }
  }, [before, after])

  if (pane === 'yaml' || !compared) return <Diff text={lineDiff(before, after) || '@@ The two are the same.'} />
  const { differences, classes, text } = compared
  return (
    <>
      <StillCanvas text={text} label="The changes on the canvas" classes={classes} picked={picked} onPick={pick} />
      <Scrolling className="differences" aria-label="What has changed">
        {differences.length === 0 && (
          <p className="muted">
            {before === after
              ? 'The two are the same.'
              : 'They differ only in where cards stand, or in how the YAML is written.'}
          </p>
        )}
        <ul>
          {differences.slice(0, MOST_LISTED).map((difference) => {
            const { key } = difference
            return <Row key={key} difference={difference} isPicked={key === picked} onPick={() => pick(key)} />
          })}
        </ul>
        {differences.length > MOST_LISTED && <p className="muted">The rest are under YAML.</p>}
      </Scrolling>
    </>
  )
}
