import type { z } from 'zod'
import type { OAuthSettings } from '../connections/connection.ts'
import { choice, group, keysAndValues, listOf, text, whole } from '../schema/schemas.ts'

export type MailServer = { host: string; port: number; tls: 'implicit' | 'starttls' }

interface Preset {
  label: string
  smtp: MailServer
  imap: MailServer
  oauth: Omit<OAuthSettings, 'client_id'>
  takesPassword: boolean
}

function microsoft(label: string, tenant: string, host: string): Preset {
  const service = `https://login.microsoftonline.com/${tenant}/oauth2/v2.0`
  return {
    label,
    smtp: { host, port: 587, tls: 'starttls' },
    imap: { host: 'outlook.office365.com', port: 993, tls: 'implicit' },
    oauth: {
      authorization_url: `${service}/authorize`,
      token_url: `${service}/token`,
      device_url: `${service}/devicecode`,
      // Microsoft takes this one with any port.
      redirect_uri: 'http://localhost',
      scopes: [
        'https://outlook.office.com/IMAP.AccessAsUser.All',
        'https://outlook.office.com/SMTP.Send',
        'offline_access',
      ],
    },
    takesPassword: false,
  }
}

export const MAIL_PRESETS: Record<'gmail' | 'outlook' | 'microsoft365', Preset> = {
  gmail: {
    label: 'Gmail',
    smtp: { host: 'smtp.gmail.com', port: 465, tls: 'implicit' },
    imap: { host: 'imap.gmail.com', port: 993, tls: 'implicit' },
    oauth: {
      authorization_url: 'https://accounts.google.com/o/oauth2/v2/auth',
      token_url: 'https://oauth2.googleapis.com/token',
      scopes: ['https://mail.google.com/'],
      parameters: { access_type: 'offline', prompt: 'consent' },
    },
    takesPassword: true,
  },
  outlook: microsoft('Outlook.com', 'consumers', 'smtp-mail.outlook.com'),
  microsoft365: microsoft('Microsoft 365', 'organizations', 'smtp.office365.com'),
}
export type MailPreset = keyof typeof MAIL_PRESETS

const port = whole(1, 65_535).optional()
const tls = choice(['implicit', 'starttls']).optional()

/** Its own `host`, `port` and `tls` are the SMTP server's. */
export const mailAccountSettings = group({
  preset: choice(Object.keys(MAIL_PRESETS) as MailPreset[]).optional(),
  host: text.optional(),
  port,
  tls,
  imap: group({ host: text, port, tls }).optional(),
  user: text.optional(),
  password: text.optional(),
  from: text.optional(),
  oauth: group({
    client_id: text,
    client_secret: text.optional(),
    authorization_url: text.optional(),
    token_url: text.optional(),
    device_url: text.optional(),
    redirect_uri: text.optional(),
    scopes: listOf(text).optional(),
    parameters: keysAndValues.optional(),
  }).optional(),
})
export type MailAccountSettings = z.output<typeof mailAccountSettings>

function serverOf(given: Partial<MailServer>, usualPort: number, tlsPort: number): MailServer | undefined {
  const { host, port = given.tls === 'implicit' ? tlsPort : usualPort } = given
  return host ? { host: host.trim(), port, tls: given.tls ?? (port === tlsPort ? 'implicit' : 'starttls') } : undefined
}

export function smtpServerOf({ preset, host, port, tls }: MailAccountSettings): MailServer | undefined {
  const usual = preset && MAIL_PRESETS[preset].smtp
  if (!host && !port && !tls) return usual
  return serverOf({ host: host ?? usual?.host, port, tls }, 587, 465)
}

export function imapServerOf({ preset, imap }: MailAccountSettings): MailServer | undefined {
  if (!imap) return preset && MAIL_PRESETS[preset].imap
  return serverOf(imap, imap.tls === 'starttls' ? 143 : 993, 993)
}
