import { CornerDownRight, Info, TriangleAlert, Wrench } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { Line, Said, StepLine } from '#shared/chat.ts'
import { stepDefinitions } from '#shared/steps/registry.ts'
import { Markdown } from '../ui/Markdown.tsx'
import { Scrolling } from '../ui/Scrolling.tsx'
import { StatusGlyph } from '../ui/StatusGlyph.tsx'
import { StepTile } from '../ui/StepTile.tsx'
import { dayAndTime } from '../ui/time.ts'

const NOTE_ICONS = { tool: Wrench, answer: CornerDownRight, notice: Info, warning: TriangleAlert }

/** FieldDraft as it is while another step's text comes in. */
export const MessageText = memo(function MessageText({ text, isJson }: Said): ReactNode {
  return isJson ? <Scrolling className="verbatim">{text}</Scrolling> : <Markdown text={text} />
})

function Step({ step, told }: { step: StepLine; told: string }): ReactNode {
  const { type, heading, isAgent, status, progress, wakeAt, lines, said, error } = step
  const shownError = error !== null && !told.includes(error) && error
  const Heading = isAgent ? 'h3' : 'span'
  return (
    <div className={isAgent ? 'chat-step speaks' : 'chat-step'}>
      <div className="row">
        {isAgent ? <StepTile definition={stepDefinitions[type]} /> : <StatusGlyph status={status} />}
        <Heading className="one-line">{heading}</Heading>
        {isAgent && status !== 'done' && <StatusGlyph status={status} />}
        {progress && <span className="figures">{progress}</span>}
        {wakeAt !== null && <span className="figures is-warning">until {dayAndTime(wakeAt)}</span>}
      </div>
      {(lines.length > 0 || said || shownError) && (
        <div className="chat-inner">
          <Lines lines={lines} told={told} />
          {said && <MessageText {...said} />}
          {shownError && <p className="is-error chat-words">{shownError}</p>}
        </div>
      )}
    </div>
  )
}

/** `told` is the failure that the turn ends with, which its step need not say too. */
export function Lines({ lines, told }: { lines: Line[]; told: string }): ReactNode {
  return Array.from(lines.entries(), ([place, line]) => {
    if (line.kind === 'step') return <Step key={line.path} step={line} told={told} />
    if (line.kind === 'remark') return <MessageText key={place} text={line.text} isJson={false} />
    const Icon = NOTE_ICONS[line.kind]
    return (
      <p key={place} className="chat-note" data-kind={line.kind}>
        <Icon />
        <span className="chat-words">{line.text}</span>
      </p>
    )
  })
}
