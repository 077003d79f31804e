import { lazy, type ReactNode, Suspense } from 'react'

// It draws Markdown, which the window's start need not wait for.
const ChatView = lazy(() => import('./ChatView.tsx'))

export function Chat(): ReactNode {
  return (
    <Suspense>
      <ChatView />
    </Suspense>
  )
}
