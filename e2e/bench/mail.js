import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { newMailbox } from '../support/mailbox.js'
import { startDovecot } from '../support/servers.js'
import { withApp } from './app.js'
import { COMMAND, median, newPlace, succeed } from './measuring.js'
import { figure, table, verdict } from './tables.js'
import { idlePercent } from './waiting.js'

const [WORKERS, ACCOUNTS, MAILS] = [20, 4, 10]
const APART_MS = 2300

export async function mail() {
  const dovecot = await startDovecot()
  try {
    const boxes = Array.from({ length: ACCOUNTS }, () => newMailbox(dovecot))
    const place = newPlace({ nodes: [{ id: 'say', type: 'set', value: '{{ trigger.text }}' }] })
    const email = Object.fromEntries(boxes.map(({ account }, index) => [`a${index}`, account]))
    fs.writeFileSync(path.join(place.home, 'settings.yaml'), JSON.stringify({ email }))
    for (let index = 0; index < WORKERS; index++) {
      const worker = path.join(place.folder, `.agents/workers/w${index}`)
      fs.mkdirSync(worker, { recursive: true })
      const keys = `mail: {account: a${index % ACCOUNTS}, subject: "(${index})"}`
      fs.writeFileSync(path.join(worker, 'WORKER.md'), `---\nworkflow: flow\n${keys}\n---\n`)
      await succeed([...COMMAND, 'worker', 'on', `w${index}`], place)
    }
    const cpu = await withApp(place, async (opened) => {
      const idle = await idlePercent(opened)
      for (let index = 0; index < MAILS; index++) {
        boxes[index % ACCOUNTS].deliver(`Mail (${index})`, { body: String(Date.now()) })
        await sleep(APART_MS)
      }
      return idle
    })
    const runs = JSON.parse((await succeed([...COMMAND, 'runs', '--json'], place)).stdout)
    const delays = runs.map(({ started, output }) => (Date.parse(started) - Number(output)) / 1000)
    const slowest = Math.max(...delays)
    return table([
      [`With ${WORKERS} mail workers on`, 'Measured', 'Target', ''],
      [
        'From delivery to the run’s start',
        `${figure(median(delays))} s, and ${figure(slowest)} s at most, in ${runs.length} runs for ${MAILS} mails`,
        'within 2 s',
        verdict(slowest <= 2 && runs.length === MAILS),
      ],
      ['The app’s idle CPU', `${figure(cpu)}%`, 'under 1%', verdict(cpu < 1)],
    ])
  } finally {
    await dovecot[Symbol.asyncDispose]()
  }
}
