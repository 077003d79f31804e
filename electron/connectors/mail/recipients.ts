import addressparser from 'nodemailer/lib/addressparser'
import { Refusal } from '#shared/errors.ts'

/** Addresses parted by commas, semicolons or line breaks, each with or without a name. */
export type Recipients = string | readonly string[]

export type Mailbox = { name: string; address: string }

const ADDRESS = /^[^\s\p{C}@<>()[\]\\,;:"]+@[\p{L}\p{M}\p{N}_-]+(\.[\p{L}\p{M}\p{N}_-]+)*$/u

export function parseMailboxes(recipients: Recipients): Mailbox[] {
  const lines = [recipients].flat().flatMap((text) => text.split(/[\r\n]+/))
  return lines.flatMap((line) =>
    addressparser(line).map(({ name, address = '' }) => {
      // The parser takes a second address for a name, and its owner would silently get no mail.
      const hidesAnother = name.includes('@') && name.toLowerCase() !== address.toLowerCase()
      if (ADDRESS.test(address) && !hidesAnother) return { name, address }
      throw new Refusal(
        `"${line.trim()}" is not a list of mail addresses. Write them as in: ann@example.com, Bo Li <bo@example.com>.`,
      )
    }),
  )
}

/** The bare addresses that a mail would go to, each once. */
export function parseRecipients(recipients: Recipients): string[] {
  return [...new Set(parseMailboxes(recipients).map(({ address }) => address))]
}
