import { useEffect, useState } from 'react'
import { create, createStore, useStore } from 'zustand'
import { messageOf } from '#shared/errors.ts'
import { toastError } from '../ui/toasts.tsx'
import { announce, call, onChangeEvent } from './api.ts'

export interface FileRef {
  workspace: string
  path: string
}

export interface FileText {
  /** Undefined until the file has been read. */
  text?: string
  /** What the file held when the editing began. */
  base: string
  /** Null once the file is gone. */
  onDisk: string | null
  error?: string
  refresh(): Promise<void>
  change(text: string): void
  /** With `over`, it replaces that text on disk. Says whether it is saved. */
  save(over?: string): Promise<boolean>
  discard(): void
}

function fileText(
  place: FileRef,
  starter: string | undefined,
  set: (state: Partial<FileText>) => void,
  get: () => FileText,
): FileText {
  function keep(text: string, base: string): void {
    const wasUnsaved = get().text !== get().base
    set({ text, base })
    call('agentFiles.keepDraft', { ...place, text, base }).then(() => {
      if (wasUnsaved !== (text !== base)) announce({ topic: 'workflows' })
    }, toastError)
  }
  let saves = 0
  let isSaving = false
  return {
    base: '',
    onDisk: null,
    async refresh() {
      try {
        const savesBefore = saves
        const { text: onDisk, draft } = await call('agentFiles.read', place)
        // What was read around a save may be from before it.
        if (isSaving || saves !== savesBefore) return
        const { text, base } = get().text === undefined && draft ? draft : get()
        const isUnsaved = text !== undefined && text !== base && text !== onDisk
        set({
          onDisk,
          error: undefined,
          ...(isUnsaved ? { text, base } : { text: onDisk ?? text ?? starter, base: onDisk ?? base }),
        })
      } catch (error) {
        set({ error: messageOf(error) })
      }
    },
    change: (text) => keep(text, get().base),
    async save(over = get().base) {
      const { text } = get()
      if (text === undefined || isSaving) return false
      isSaving = true
      try {
        const refused = await call('agentFiles.save', { ...place, text, base: over })
        set({ onDisk: refused?.conflict ?? text })
        if (!refused) keep(get().text ?? text, text)
      } catch (error) {
        toastError(error)
      }
      isSaving = false
      saves += 1
      announce({ topic: 'workflows' })
      return get().onDisk === text
    },
    discard: () => keep(get().onDisk ?? '', get().onDisk ?? ''),
  }
}

/** How the Save command saves the file that is open, while there is one. */
export const useOpenFileText = create<{ save?(): Promise<unknown> }>(() => ({}))

/** One file's text. Every change is kept as a draft at once, so leaving or quitting loses nothing. A new file begins as `starter`. */
export function useFileText(place: FileRef, starter?: string): FileText {
  const [store] = useState(() => createStore<FileText>((set, get) => fileText(place, starter, set, get)))
  useEffect(() => {
    const { refresh, save } = store.getState()
    void refresh()
    useOpenFileText.setState({ save })
    const stop = onChangeEvent(({ topic }) => topic === 'workflows' && refresh())
    return () => {
      useOpenFileText.setState({ save: undefined })
      stop()
    }
  }, [store])
  return useStore(store)
}
