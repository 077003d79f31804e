import { recordOf, type Shape, STRING, UNKNOWN } from '../schema/shape.ts'

/** The ways in which a request proves its sender. One that `makesSecret` hands it out, and the others are given ours. */
export const VERIFICATIONS = {
  token: {
    label: 'Any program, with a token',
    help: 'It sends the secret as a bearer token, or as ?token= in the address.',
    makesSecret: false,
  },
  github: {
    label: 'GitHub or Gitea',
    help: 'Paste the address and the secret in the repository’s Settings › Webhooks.',
    makesSecret: false,
  },
  stripe: {
    label: 'Stripe',
    help: 'Give Stripe the address, and paste the endpoint’s signing secret here.',
    makesSecret: true,
  },
  slack: {
    label: 'Slack',
    help: 'Paste the Slack app’s signing secret here, and then give Slack the address.',
    makesSecret: true,
  },
  standard: {
    label: 'Standard Webhooks',
    help: 'Give the sender the address, and paste its signing secret here. That begins with whsec_.',
    makesSecret: true,
  },
} as const

export type Verification = keyof typeof VERIFICATIONS

/** How a trigger is reached on the hooks port. */
export interface HookAccess {
  route: 'hooks' | 'forms'
  verify: Verification
  /** The secret's name. */
  secret: string
}

/** Begins the names of the secrets that a worker's dialog sets. */
export const HOOK_SECRET_PREFIX = 'hook_'

export function hookAddress(base: string, route: HookAccess['route'], name: string): string {
  return `${base.replace(/\/+$/, '')}/${route}/${encodeURIComponent(name)}`
}

export const REQUEST: Shape = recordOf({
  method: STRING,
  query: { kind: 'record', fields: {}, others: UNKNOWN },
  headers: { kind: 'record', fields: {}, others: STRING },
  body: UNKNOWN,
})

/** One request to a trigger's address, or several in a row that were refused for one reason. */
export interface Delivery {
  time: number
  count: number
  /** What came of it, in words. */
  outcome: string
  isRefused?: true
  run?: string
}
