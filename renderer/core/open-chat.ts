import { create } from 'zustand'
import { call } from './api.ts'
import { currentWorkspace } from './location.ts'

/** A conversation, or with null the one that the next message will begin. */
export interface ChatRef {
  workspace: string
  chat: string | null
}

/** The conversation that the chat is on, by workspace. */
export const useOpenChats = create<Record<string, string | null>>(() => ({}))

export function openChat({ workspace, chat }: ChatRef): void {
  useOpenChats.setState({ [workspace]: chat })
}

export async function openChatOfRun(run: string): Promise<boolean> {
  const [workspace, chat] = [currentWorkspace(), await call('chats.ofRun', { run })]
  if (chat !== null) openChat({ workspace, chat })
  return chat !== null
}
