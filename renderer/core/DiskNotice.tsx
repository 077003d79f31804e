import type { ReactNode } from 'react'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'
import type { FileText } from './file-text.ts'

export function DiskNotice({ file: { text, base, onDisk, save, discard } }: { file: FileText }): ReactNode {
  if (text === undefined || onDisk === base) return null
  if (onDisk === null) return <Notice tone="warning">This file is gone from the disk. Saving brings it back.</Notice>
  const choices = (
    <>
      <Button onClick={discard}>Take the file’s</Button>
      <Button onClick={() => save(onDisk)}>Save mine over it</Button>
    </>
  )
  return (
    <Notice tone="warning" action={choices}>
      This file has changed on disk since you began.
    </Notice>
  )
}
