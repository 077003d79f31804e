import * as lucide from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '#shared/forms/parts.ts'
import { valueAt } from '#shared/forms/pointer.ts'
import { own } from '#shared/value.ts'
import type { PartProps } from './form-context.ts'

/** A2UI's names, which are Material's, in the window's own icon set. */
const ICONS: Record<string, lucide.LucideIcon> = {
  accountCircle: lucide.CircleUser,
  add: lucide.Plus,
  arrowBack: lucide.ArrowLeft,
  arrowForward: lucide.ArrowRight,
  attachFile: lucide.Paperclip,
  calendarToday: lucide.Calendar,
  call: lucide.Phone,
  camera: lucide.Camera,
  check: lucide.Check,
  close: lucide.X,
  delete: lucide.Trash2,
  download: lucide.Download,
  edit: lucide.Pencil,
  event: lucide.CalendarDays,
  error: lucide.CircleAlert,
  fastForward: lucide.FastForward,
  favorite: lucide.Heart,
  favoriteOff: lucide.HeartOff,
  folder: lucide.Folder,
  help: lucide.CircleQuestionMark,
  home: lucide.House,
  info: lucide.Info,
  locationOn: lucide.MapPin,
  lock: lucide.Lock,
  lockOpen: lucide.LockOpen,
  mail: lucide.Mail,
  menu: lucide.Menu,
  moreVert: lucide.EllipsisVertical,
  moreHoriz: lucide.Ellipsis,
  notificationsOff: lucide.BellOff,
  notifications: lucide.Bell,
  pause: lucide.Pause,
  payment: lucide.CreditCard,
  person: lucide.User,
  phone: lucide.Phone,
  photo: lucide.Image,
  play: lucide.Play,
  print: lucide.Printer,
  refresh: lucide.RefreshCw,
  rewind: lucide.Rewind,
  search: lucide.Search,
  send: lucide.Send,
  settings: lucide.Settings,
  share: lucide.Share2,
  shoppingCart: lucide.ShoppingCart,
  skipNext: lucide.SkipForward,
  skipPrevious: lucide.SkipBack,
  star: lucide.Star,
  starHalf: lucide.StarHalf,
  starOff: lucide.StarOff,
  stop: lucide.Square,
  upload: lucide.Upload,
  visibility: lucide.Eye,
  visibilityOff: lucide.EyeOff,
  volumeDown: lucide.Volume1,
  volumeMute: lucide.Volume,
  volumeOff: lucide.VolumeX,
  volumeUp: lucide.Volume2,
  warning: lucide.TriangleAlert,
}

export function Icon({ part: { props } }: PartProps): ReactNode {
  const label = textOf(valueAt(props, ['accessibility', 'label']))
  const outline = valueAt(props, ['name', 'svgPath'])
  if (typeof outline === 'string') {
    return (
      <svg className="form-icon" viewBox="0 0 24 24" role="img" aria-label={label} aria-hidden={!label}>
        <path d={outline} fill="currentColor" />
      </svg>
    )
  }
  const Glyph = own(ICONS, textOf(props.name)) ?? lucide.CircleDashed
  return <Glyph className="form-icon" {...(label && { role: 'img', 'aria-label': label })} />
}
