import { create } from 'zustand'
import { type ChatDraft, draftText, type Turn } from '#shared/chat.ts'
import type { JsonObject } from '#shared/value.ts'
import { announce, call } from '../core/api.ts'
import { currentWorkspace, useLocation } from '../core/location.ts'
import { type ChatRef, openChat, useOpenChats } from '../core/open-chat.ts'

interface ChatState {
  drafts: Record<string, ChatDraft>
  /** The turns of the conversation that was last on screen. */
  turns: readonly Turn[]
  /** Grows whenever the box should take the focus. */
  focusings: number
}

export const NO_DRAFT: ChatDraft = { text: '', entries: {} }

export const useChat = create<ChatState>(() => ({ drafts: {}, turns: [], focusings: 0 }))

export const draftKey = ({ workspace, chat }: ChatRef): string => chat ?? workspace

export function focusBox(): void {
  useChat.setState(({ focusings }) => ({ focusings: focusings + 1 }))
}

export function newChat(): void {
  openChat({ workspace: currentWorkspace(), chat: null })
  focusBox()
}

function shownTurns(): readonly Turn[] {
  return useLocation.getState().view === 'chat' ? useChat.getState().turns : []
}

export function isInShownChat(run: string): boolean {
  return shownTurns().some((turn) => turn.run === run)
}

/** The run that is answering in the conversation on screen. */
export function answeringRun(): string | undefined {
  return shownTurns().findLast(({ status }) => status === 'running')?.run
}

export async function stopAnswering(): Promise<void> {
  const run = answeringRun()
  if (run) await call('runs.stop', { run })
}

export async function loadDraft(place: ChatRef): Promise<void> {
  const kept = await call('chats.draft', place)
  useChat.setState(({ drafts }) => ({ drafts: { [draftKey(place)]: kept, ...drafts } }))
}

/** Each key goes to the database, so that a kill loses none. */
export function keepDraft(place: ChatRef, draft: ChatDraft): void {
  useChat.setState(({ drafts }) => ({ drafts: { ...drafts, [draftKey(place)]: draft } }))
  void call('chats.keepDraft', { ...place, draft })
}

export async function say(place: ChatRef, text: string, inputs: JsonObject): Promise<ChatRef> {
  const { chat } = await call('chats.send', { ...place, text, inputs })
  announce({ topic: 'runs' })
  return { ...place, chat }
}

/** Sends what is in the box. What is typed meanwhile stays there, as the start of the next message. */
export async function sendDraft(place: ChatRef, draft: ChatDraft, inputs: JsonObject): Promise<void> {
  const { text } = draft
  const sentTo = await say(place, draftText(draft), inputs)
  const { drafts } = useChat.getState()
  const now = drafts[draftKey(place)]?.text ?? ''
  keepDraft(place, NO_DRAFT)
  keepDraft(sentTo, { text: now.startsWith(text) ? now.slice(text.length) : now, entries: {} })
  if (useOpenChats.getState()[place.workspace] === place.chat) openChat(sentTo)
}
