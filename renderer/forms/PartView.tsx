import type { ComponentType, ReactNode } from 'react'
import { type Part, textOf } from '#shared/forms/parts.ts'
import { own } from '#shared/value.ts'
import { ChoicePicker } from './ChoicePicker.tsx'
import { ActionButton, Card, type HolderProps, Modal, Stack, Tabs } from './containers.tsx'
import { Divider, Media, Text } from './content.tsx'
import { Icon } from './Icon.tsx'
import { CheckBox, DateTimeInput, Slider, TextField } from './inputs.tsx'

const VIEWS: Record<string, ComponentType<HolderProps>> = {
  Text,
  Icon,
  Divider,
  Image: Media,
  Video: Media,
  AudioPlayer: Media,
  Row: Stack,
  Column: Stack,
  List: Stack,
  Card,
  Tabs,
  Modal,
  Button: ActionButton,
  TextField,
  CheckBox,
  ChoicePicker,
  Slider,
  DateTimeInput,
}

function draw(part: Part): ReactNode {
  return <PartView part={part} />
}

export function PartView({ part }: { part: Part }): ReactNode {
  const View = own(VIEWS, part.kind)
  // Only a preview gets here, with a template where a component will be.
  if (!View) return <p className="muted">{textOf(part.kind || part.id)}</p>
  return <View part={part} draw={draw} />
}
