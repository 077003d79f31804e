import { webhook } from '#shared/triggers/kinds/webhook.ts'
import { defineTrigger } from './define.ts'

export const webhookTrigger = defineTrigger(webhook, {
  receive: (body) => ({ input: body }),
})
