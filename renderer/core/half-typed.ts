import { create } from 'zustand'
import type { KeyPath } from '#shared/value.ts'

/** The setting in which an expression is being typed and is not whole yet. Nothing is held against it meanwhile. */
export const useHalfTyped = create<{ path: KeyPath | undefined }>(() => ({ path: undefined }))
