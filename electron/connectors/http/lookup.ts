import dns from 'node:dns'
import type { LookupFunction } from 'node:net'
import { isPublicAddress } from './addresses.ts'
import { privateRefusal } from './guard.ts'

/** The addresses that are checked are the ones connected to, so a name cannot change its answer in between. */
export const lookUpPublic: LookupFunction = (host, options, answer) => {
  dns.lookup(host, options, (error, found, family) => {
    if (error) return answer(error, found, family)
    const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address)
    const barred = addresses.find((address) => !isPublicAddress(address))
    answer(barred === undefined ? null : privateRefusal(host, barred), found, family)
  })
}
