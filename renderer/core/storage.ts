import { createJSONStorage } from 'zustand/middleware'
import type { InputOf } from '#shared/api.ts'
import { call } from './api.ts'

type Name = InputOf<'desktop.recall'>['name']

const remember = (name: string, text: string | null): Promise<void> =>
  call('desktop.remember', { name: name as Name, text })

/** For zustand's `persist`. Chromium writes `localStorage` seconds late, so a kill would lose the latest of it. */
export const DATABASE_STORAGE = createJSONStorage(() => ({
  getItem: (name) => call('desktop.recall', { name: name as Name }),
  setItem: remember,
  removeItem: (name) => remember(name, null),
}))
