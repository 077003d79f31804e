import { vi } from 'vitest'

// Runs before each file of unit tests. They share a process and its packages, and none of our modules' state.

vi.resetModules()
vi.useRealTimers()
vi.restoreAllMocks()
vi.unstubAllEnvs()
vi.unstubAllGlobals()
