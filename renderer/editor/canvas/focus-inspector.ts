import { flushSync } from 'react-dom'
import { usePreferences } from '../../core/preferences.ts'
import { useSelectedRun } from '../../core/selected-run.ts'

/** Opens the inspector on the selection's settings, at the first of them. */
export function focusSettings(): void {
  flushSync(() => {
    usePreferences.setState({ isInspectorOpen: true })
    useSelectedRun.setState({ inspects: 'settings' })
  })
  const body = document.querySelector('.inspector-body')
  const first = body?.querySelector<HTMLElement>('input, textarea, select') ?? body?.querySelector('button')
  first?.focus()
}
