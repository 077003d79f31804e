import type { PHONE_CALLS } from '#shared/api/phone.ts'
import type { Handlers } from '#shared/api.ts'
import type { Phone } from './phone.ts'

export function phoneCalls(phone: Phone): Handlers<keyof typeof PHONE_CALLS> {
  return {
    'phone.test': () => phone.test(),
    'phone.fault': () => phone.fault,
    'phone.chats': ({ token }) => phone.chats(token),
    'connections.chats': ({ workspace, name }) => phone.chatsThrough(workspace, name),
  }
}
