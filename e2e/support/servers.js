// Real servers on loopback, for the slow tests and the benchmark: `await using gitea = await startGitea()`.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import net from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { freePort, startProgram } from './programs.js'

export const [USER, PASSWORD] = ['test', 'secret123']
const HOST = '127.0.0.1'
const isRoot = process.getuid?.() === 0
/** Several of them refuse to run as root. */
const OWNER = isRoot ? { uid: 65_534, gid: 65_534 } : { uid: process.getuid?.(), gid: process.getgid?.() }

function isListening(port) {
  return new Promise((resolve) => {
    const socket = net.connect(port, HOST).on('error', () => resolve(false))
    socket.on('connect', () => {
      socket.destroy()
      resolve(true)
    })
  })
}

/** A folder and a port for one server. */
async function newPlace() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'server-'))
  fs.chownSync(folder, OWNER.uid, OWNER.gid)
  fs.chmodSync(folder, 0o755)
  const port = await freePort()
  const options = {
    ...OWNER,
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, USER: isRoot ? 'nobody' : process.env.USER },
  }
  return {
    folder,
    port,
    write(name, lines) {
      const file = path.join(folder, name)
      fs.writeFileSync(file, `${lines.join('\n')}\n`)
      fs.chownSync(file, OWNER.uid, OWNER.gid)
      return file
    },
    run: (command, ...args) => execFileSync(command, args, { ...options, encoding: 'utf8', stdio: 'pipe' }),
    /** Gives a server that can be stopped, and started again with its data and its port. */
    async serve(command, args, { isReady = () => isListening(port), signal = 'SIGTERM', ...more } = {}) {
      let program
      const server = {
        host: HOST,
        port,
        folder,
        async start() {
          const log = fs.openSync(path.join(folder, 'output'), 'a')
          program = startProgram(command, args, { ...options, ...more, stdio: ['ignore', log, log] })
          fs.closeSync(log)
          while (!(await isReady())) {
            if (program.child.exitCode !== null) throw new Error(`${command} ended: ${server.log()}`)
            await sleep(100)
          }
        },
        async stop() {
          program.child.kill(signal)
          await program[Symbol.asyncDispose]()
        },
        pid: () => program.child.pid,
        log: () => fs.readFileSync(path.join(folder, 'output'), 'utf8'),
        async [Symbol.asyncDispose]() {
          await server.stop()
          fs.rmSync(folder, { recursive: true, maxRetries: 5 })
        },
      }
      await server.start()
      return server
    },
  }
}

/** A certificate for this machine, which `SSL_CERT_FILE` makes the app trust. */
function certify({ folder, run }) {
  const [key, certificate] = ['key.pem', 'cert.pem'].map((name) => path.join(folder, name))
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:${HOST}`
  run('openssl', ...request.split(' '), '-keyout', key, '-out', certificate)
  return { key, certificate }
}

function succeeds(act) {
  try {
    act()
    return true
  } catch {
    return false
  }
}

/** Its database is `postgres`. `sql` gives a statement's rows as lines. */
export async function startPostgres() {
  const place = await newPlace()
  const { folder, port, run, write } = place
  const bin = path.join('/usr/lib/postgresql', fs.readdirSync('/usr/lib/postgresql').sort().at(-1), 'bin')
  const { key, certificate } = certify(place)
  const login = [
    '-U',
    USER,
    '--auth-host=scram-sha-256',
    '--auth-local=trust',
    '--pwfile',
    write('password', [PASSWORD]),
  ]
  run(path.join(bin, 'initdb'), '-D', 'data', '-E', 'UTF8', '--no-sync', ...login)
  const sql = (text) =>
    run(path.join(bin, 'psql'), '-XAtq', '-h', folder, '-p', port, '-c', text, 'postgres', USER).trim()
  const tls = ['-l', `--ssl_cert_file=${certificate}`, `--ssl_key_file=${key}`]
  const server = await place.serve(
    path.join(bin, 'postgres'),
    ['-D', 'data', '-h', HOST, '-p', port, '-k', folder, ...tls],
    {
      isReady: () => succeeds(() => sql('select 1')),
      signal: 'SIGINT',
    },
  )
  return Object.assign(server, { name: 'postgres', certificate, sql })
}

/** Its database is `test`. `sql` gives a statement's rows as lines. */
export async function startMariadb() {
  const place = await newPlace()
  const { folder, port, run, write } = place
  const { key, certificate } = certify(place)
  const common = ['--no-defaults', `--datadir=${folder}/data`, '--skip-name-resolve', '--innodb-log-file-size=8M']
  run('mariadb-install-db', ...common, '--skip-test-db')
  const first = write('first.sql', [
    'create database if not exists test character set utf8mb4;',
    `grant all on *.* to ${USER}@'${HOST}' identified by '${PASSWORD}';`,
  ])
  const login = [
    '--no-defaults',
    '--default-character-set=utf8mb4',
    '-h',
    HOST,
    '-P',
    port,
    '-u',
    USER,
    `-p${PASSWORD}`,
  ]
  const sql = (text) =>
    run('mariadb', ...login, '-NBe', text, 'test')
      .trim()
      .replaceAll('\t', '|')
  const own = [`--socket=${folder}/socket`, `--bind-address=${HOST}`, `--port=${port}`, `--init-file=${first}`]
  const server = await place.serve(
    '/usr/sbin/mariadbd',
    [...common, ...own, `--ssl-cert=${certificate}`, `--ssl-key=${key}`],
    {
      isReady: () => succeeds(() => sql('select 1')),
    },
  )
  return Object.assign(server, { name: 'test', certificate, sql })
}

/** It refuses a refresh token that has been used. `api` calls it as its administrator. */
export async function startGitea({ tokenSeconds = 3600 } = {}) {
  const place = await newPlace()
  const { folder, port, run, write } = place
  const url = `http://${HOST}:${port}`
  // Its user may not be able to enter the folder that it was installed in.
  const program = path.join(folder, 'gitea')
  fs.copyFileSync(execFileSync('which', [process.env.STEPWELL_GITEA], { encoding: 'utf8' }).trim(), program)
  const settings = write('app.ini', [
    ...[
      '[server]',
      `HTTP_ADDR=${HOST}`,
      `HTTP_PORT=${port}`,
      `ROOT_URL=${url}/`,
      'DISABLE_SSH=true',
      'OFFLINE_MODE=true',
    ],
    ...['[database]', 'DB_TYPE=sqlite3', `PATH=${folder}/gitea.db`],
    ...['[security]', 'INSTALL_LOCK=true', '[cron.update_checker]', 'ENABLED=false'],
    ...['[webhook]', 'ALLOWED_HOST_LIST=loopback'],
    ...['[oauth2]', 'INVALIDATE_REFRESH_TOKENS=true', 'JWT_SIGNING_ALGORITHM=ES256'],
    `ACCESS_TOKEN_EXPIRATION_TIME=${tokenSeconds}`,
  ])
  const where = ['-w', folder, '-c', settings]
  run(program, ...where, 'migrate')
  const user = `--username ${USER} --password ${PASSWORD} --email test@example.test --must-change-password=false`
  run(program, ...where, ...`admin user create --admin ${user}`.split(' '))
  async function api(method, address, body) {
    const headers = { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`, 'content-type': 'application/json' }
    const reply = await fetch(`${url}/api/v1${address}`, { method, headers, body: JSON.stringify(body) })
    if (!reply.ok) throw new Error(`Gitea answered ${reply.status}: ${await reply.text()}`)
    return reply.status === 204 ? undefined : reply.json()
  }
  return Object.assign(await place.serve(program, [...where, 'web']), { url, api })
}

export async function startNtfy() {
  const place = await newPlace()
  const address = `${HOST}:${place.port}`
  const settings = place.write('server.yml', [
    `base-url: http://${address}`,
    `listen-http: ${address}`,
    'cache-file: cache.db',
    // The tests' own polling would use up the usual 60.
    'visitor-request-limit-burst: 100000',
  ])
  const server = await place.serve(process.env.STEPWELL_NTFY, ['serve', '--config', settings], {
    uid: undefined,
    gid: undefined,
  })
  return Object.assign(server, { url: `http://${address}` })
}

/** It asks for a login. Its `log()` has a line for each request. */
export async function startTinyproxy(more = []) {
  const place = await newPlace()
  const settings = [
    `Port ${place.port}`,
    `Listen ${HOST}`,
    'Timeout 30',
    `BasicAuth ${USER} ${PASSWORD}`,
    'LogLevel Connect',
  ]
  const server = await place.serve('tinyproxy', ['-d', '-c', place.write('proxy.conf', [...settings, ...more])])
  return Object.assign(server, { url: `http://${USER}:${PASSWORD}@${HOST}:${place.port}` })
}

/**
 * IMAP for any user name, with STARTTLS on `port` and TLS from the start on `tlsPort`. Only root can start it.
 * `settings` are more lines for its configuration, and `doveadm` is its own tool, which also delivers (`save`).
 */
export async function startDovecot(settings = []) {
  const place = await newPlace()
  const { folder, port, write } = place
  const [tlsPort, { key, certificate }] = [await freePort(), certify(place)]
  const block = (name, ...lines) => [`${name} {`, ...lines.flat(), '}']
  const special = (name) => block(`mailbox ${name}`, `special_use = \\${name}`, 'auto = subscribe')
  const file = write('dovecot.conf', [
    ...[`base_dir = ${folder}/run`, `state_dir = ${folder}/state`, 'log_path = /dev/stderr'],
    ...['protocols = imap', `listen = ${HOST}`, 'mail_location = maildir:~/Maildir', 'auth_failure_delay = 0'],
    ...[`ssl_cert = <${certificate}`, `ssl_key = <${key}`],
    ...settings,
    ...block('passdb', 'driver = static', `args = password=${PASSWORD}`),
    ...block('userdb', 'driver = static', `args = uid=${OWNER.uid} gid=${OWNER.gid} home=${folder}/mail/%u`),
    ...block('namespace inbox', 'inbox = yes', special('Drafts'), special('Sent')),
    ...block(
      'service imap-login',
      block('inet_listener imap', `port = ${port}`),
      block('inet_listener imaps', `port = ${tlsPort}`),
    ),
  ])
  const server = await place.serve('/usr/sbin/dovecot', ['-F', '-c', file], { uid: undefined, gid: undefined })
  const doveadm = (args, input) => execFileSync('doveadm', ['-c', file, ...args], { input, encoding: 'utf8' })
  return Object.assign(server, { tlsPort, certificate, doveadm })
}

/** The development server, which keeps its data across a restart. `run` is its own command. */
export async function startTemporal() {
  const { port, serve } = await newPlace()
  const [program, address] = [process.env.STEPWELL_TEMPORAL, `${HOST}:${port}`]
  const env = { ...process.env, TEMPORAL_VERSION_CHECK_DISABLED: '1' }
  const run = (...args) =>
    execFileSync(program, [...args, '--address', address], { env, encoding: 'utf8', stdio: 'pipe' })
  const args = `server start-dev --headless --ip ${HOST} --port ${port} --db-filename data.db --log-level error`.split(
    ' ',
  )
  const isReady = async () =>
    (await isListening(port)) && succeeds(() => run('operator', 'namespace', 'describe', '-n', 'default'))
  return Object.assign(await serve(program, args, { env, isReady, uid: undefined, gid: undefined }), { address, run })
}
