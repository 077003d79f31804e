import { Braces, CircleDot, Parentheses, Variable, Workflow } from 'lucide-react'
import { type InputHTMLAttributes, type ReactNode, useId } from 'react'
import { hasTemplate, textsIn } from '#shared/expr/template.ts'
import { spotAt } from '#shared/flow/file/settings-of.ts'
import { unfinishedText } from '#shared/flow/file/unfinished.ts'
import type { Json, KeyPath } from '#shared/value.ts'
import { useEditor } from '../core/editor-store.ts'
import { reveal } from '../ui/Finder.tsx'
import { type TextElement, useCompletion } from './useCompletion.ts'
import { ValuePreview } from './ValuePreview.tsx'
import './expressions.css'

interface SettingInputProps extends Omit<InputHTMLAttributes<TextElement>, 'value' | 'onChange'> {
  as: 'input' | 'textarea'
  path: KeyPath
  text: string
  /** What the text stands for. */
  value: Json | undefined
  isJson?: boolean
  onType(text: string): void
}

const ICONS = { name: Variable, step: Workflow, key: Braces, function: Parentheses, choice: CircleDot }

/** A field for a place in the file. If expressions count there, it completes them and shows what they give. */
export function SettingInput({
  as: Input,
  path,
  text,
  value,
  isJson = false,
  onType,
  ...rest
}: SettingInputProps): ReactNode {
  const id = useId()
  const evaluation = useEditor(({ document }) => spotAt(document?.data ?? {}, path).setting?.evaluation)
  const { list, suggest, accept, close, onSelect, onKeyDown } = useCompletion(path, isJson, onType)
  if (!evaluation) return <Input {...rest} value={text} onChange={({ target }) => onType(target.value)} />

  const hasExpression = evaluation === 'expression' ? text.trim() !== '' : hasTemplate(text)
  const isWorkedOut =
    hasExpression &&
    value !== undefined &&
    unfinishedText(value) === undefined &&
    (evaluation === 'expression' || textsIn(value).some(([, inner]) => hasTemplate(inner)))
  // A field that suggests files does so until a template is begun.
  const combobox = (hasExpression || !rest.list) && {
    role: 'combobox',
    list: undefined,
    autoComplete: 'off',
    'aria-autocomplete': 'list' as const,
    'aria-expanded': list !== undefined,
    'aria-controls': list && id,
    'aria-activedescendant': list && `${id}-${list.active}`,
  }
  return (
    <div className="expression">
      <Input
        {...rest}
        {...combobox}
        aria-describedby={[rest['aria-describedby'], isWorkedOut && `${id}-now`].filter(Boolean).join(' ') || undefined}
        value={text}
        onChange={({ target }) => {
          onType(target.value)
          suggest(target)
        }}
        onKeyDown={onKeyDown}
        onSelect={onSelect}
        onBlur={close}
      />
      {isWorkedOut && (
        <ValuePreview
          id={`${id}-now`}
          path={path}
          value={value}
          evaluation={evaluation}
          isInvalid={rest['aria-invalid'] === true}
        />
      )}
      {list && (
        <div
          id={id}
          className="menu completions"
          role="listbox"
          aria-label="Completions"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {list.items.map((item, index) => {
            const Icon = ICONS[item.kind]
            return (
              <button
                key={item.label}
                id={`${id}-${index}`}
                ref={index === list.active ? reveal : undefined}
                type="button"
                role="option"
                tabIndex={-1}
                className="menu-item"
                aria-selected={index === list.active}
                onClick={() => accept(item)}
              >
                <Icon />
                <span className="mono one-line">{item.label}</span>{' '}
                <span className="grow muted one-line">{item.detail}</span>
              </button>
            )
          })}
        </div>
      )}
    </div>
  )
}
