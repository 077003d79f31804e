import { CircleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '#shared/errors.ts'
import { Button } from './Button.tsx'
import { Empty } from './Notice.tsx'

interface ErrorBoundaryProps {
  /** With this, the fault is handed over and nothing is drawn. */
  onError?(error: unknown): void
  children: ReactNode
}

/** Keeps a fault in drawing, or a part of the app that will not load, from blanking the window. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { fault?: string }> {
  override state: { fault?: string } = {}

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: messageOf(error) }
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError?.(error)
  }

  override render(): ReactNode {
    const { fault } = this.state
    if (fault === undefined) return this.props.children
    if (this.props.onError) return null
    const reload = <Button onClick={() => location.reload()}>Reload the window</Button>
    return (
      <Empty icon={CircleAlert} title="This could not be shown" action={reload}>
        Your runs go on, and unsaved edits are kept. {fault}
      </Empty>
    )
  }
}
