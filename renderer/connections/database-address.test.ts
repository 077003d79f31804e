import { expect, test } from 'vitest'
import { withAddressSpread } from './database-address.ts'

test.each([
  [
    'postgresql://ann:p%40ss@db.example.com:6543/shop?sslmode=require',
    { host: 'db.example.com', port: 6543, name: 'shop', user: 'ann', password: 'p@ss', tls: 'verified' },
  ],
  ['mariadb://ann:100%@[::1]/shop', { database: 'mysql', host: '::1', name: 'shop', user: 'ann', password: '100%' }],
  ['db.example.com:6543', { host: 'db.example.com', port: 6543 }],
  ['fd00::1', { host: 'fd00::1' }],
  ['https://db.example.com', { host: 'https://db.example.com' }],
])('the host %s', (host, parts) => {
  const others = { database: 'postgres', user: 'typed' }
  expect(withAddressSpread({ ...others, host })).toEqual({ ...others, ...parts })
})
