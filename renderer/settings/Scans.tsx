import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { LARGEST_LANGUAGE } from '#shared/api/languages.ts'
import { messageOf } from '#shared/errors.ts'
import { announce, call, useCall } from '../core/api.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Notice } from '../ui/Notice.tsx'

const DOWNLOADS = 'https://github.com/tesseract-ocr/tessdata_fast'

/** `chi_sim` is Chinese. A script, such as `Cyrillic`, is its own name. */
function nameOf(code: string): string {
  const language = /^[a-z]{3}(?=_|$)/.exec(code)?.[0]
  return (language && new Intl.DisplayNames('en', { type: 'language' }).of(language)) || code
}

async function remove(code: string): Promise<void> {
  await call('languages.remove', { code })
  announce({ topic: 'settings' })
}

export function Scans(): ReactNode {
  const { data: codes = [] } = useCall('languages.list', {}, 'settings')
  const [{ isAdding, problem }, setState] = useState<{ isAdding?: true; problem?: string }>({})
  const chooser = useRef<HTMLInputElement>(null)

  async function add(files: File[]): Promise<void> {
    setState({ isAdding: true })
    try {
      for (const file of files) {
        if (file.size > LARGEST_LANGUAGE) throw new Error(`${file.name} is too large to be a language.`)
        await call('languages.add', { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })
        announce({ topic: 'settings' })
      }
      setState({})
    } catch (error) {
      setState({ problem: messageOf(error) })
    }
  }

  return (
    <>
      <ul className="stack" aria-label="Languages">
        <li className="row">
          <span className="grow">English</span>
          <span className="muted">Included</span>
        </li>
        {codes.map((code) => (
          <li key={code} className="row">
            <span className="grow">{nameOf(code)}</span>
            <code className="muted">{code}</code>
            <IconButton icon={Trash2} label={`Remove ${code}`} onClick={() => remove(code)} />
          </li>
        ))}
      </ul>
      {problem && <Notice tone="error">{problem}</Notice>}
      <div className="row">
        <p className="field-help grow">
          Scans and photos are read on this computer, by OCR. For another language,{' '}
          <a className="link-button" href={DOWNLOADS} target="_blank" rel="noreferrer">
            download its file
          </a>
          , such as deu.traineddata, and add it here. Each one makes reading slower.
        </p>
        <Button icon={Plus} disabled={isAdding} onClick={() => chooser.current?.click()}>
          {isAdding ? 'Adding…' : 'Add a language'}
        </Button>
        <input
          ref={chooser}
          type="file"
          accept=".traineddata"
          aria-label="A language’s file"
          multiple
          hidden
          onChange={({ target }) => {
            void add([...(target.files ?? [])])
            // So that the same file can be chosen again.
            target.value = ''
          }}
        />
      </div>
    </>
  )
}
