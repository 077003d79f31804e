import { type ComponentProps, lazy, type ReactNode, Suspense } from 'react'

const FormView = lazy(() => import('./FormView.tsx'))

export function LazyForm(props: ComponentProps<typeof FormView>): ReactNode {
  return (
    <Suspense>
      <FormView {...props} />
    </Suspense>
  )
}
