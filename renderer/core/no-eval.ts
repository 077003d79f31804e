import { z } from 'zod'

// The content policy forbids `eval`, which zod would try as it makes its first schema.
z.config({ jitless: true })
