import { BookOpen, Bot, type LucideIcon, Scale, ShieldCheck } from 'lucide-react'
import type { AgentFileKind } from '#shared/agents/files.ts'
import type { Wording } from '#shared/schema/setting.ts'

interface KindWording {
  label: string
  noun: string
  icon: LucideIcon
  example: string
  /** For when there are none. */
  about: string
  body: Wording
}

export const FILE_KINDS: Record<AgentFileKind, KindWording> = {
  agents: {
    label: 'Agents',
    noun: 'agent',
    icon: Bot,
    example: 'writer',
    about: 'An agent is a system prompt with a model and tools. Steps that name none use the active one.',
    body: { label: 'System prompt', placeholder: 'You write for a busy reader. Put the point first.' },
  },
  skills: {
    label: 'Skills',
    noun: 'skill',
    icon: BookOpen,
    example: 'house-style',
    about: 'A skill is know-how that a step gives to its agent, and may come with scripts.',
    body: {
      label: 'Instructions',
      help: 'Given with the prompt of each step that names this skill.',
      placeholder: 'Write dates as 3 March. Give prices with tax.',
    },
  },
  rules: {
    label: 'Rules',
    noun: 'rule',
    icon: Scale,
    example: 'cites-sources',
    about: 'A rule says what an answer must be like. A model judges it, and it can warn, ask for a revision or block.',
    body: {
      label: 'What must hold',
      help: 'A model judges the answer by this. The agent is not told it beforehand.',
      placeholder: 'Every figure names its source.',
    },
  },
  guardrails: {
    label: 'Guardrails',
    noun: 'guardrail',
    icon: ShieldCheck,
    example: 'no-personal-data',
    about: 'A guardrail watches every agent here: its input, what its tools give, or its answer.',
    body: {
      label: 'What must hold',
      help: 'It holds for every step here that asks a model, though none names it.',
      placeholder: 'It gives no customer’s address or phone number.',
    },
  },
}
