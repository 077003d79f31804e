import { Refusal } from '../errors.ts'
import { own } from '../value.ts'

// curl's options, as its manual has them.

function names(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/))
}

const SHORT: Record<string, string> = Object.fromEntries(
  Array.from(
    names(`#:progress-bar 0:http1.0 1:tlsv1 4:ipv4 6:ipv6 A:user-agent b:cookie C:continue-at c:cookie-jar D:dump-header
    d:data E:cert e:referer F:form f:fail G:get g:globoff H:header I:head i:include J:remote-header-name K:config
    k:insecure L:location m:max-time N:no-buffer n:netrc O:remote-name o:output P:ftp-port p:proxytunnel Q:quote
    q:disable r:range S:show-error s:silent T:upload-file t:telnet-option U:proxy-user u:user v:verbose w:write-out
    X:request x:proxy Y:speed-limit y:speed-time z:time-cond`),
    (pair) => pair.split(':'),
  ),
)

const WITH_VALUE = names(`abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config
  connect-timeout connect-to continue-at cookie cookie-jar create-file-mode crlfile curves data data-ascii data-binary
  data-raw data-urlencode delegation dns-interface dns-ipv4-addr dns-ipv6-addr dns-servers doh-url dump-header engine
  etag-compare etag-save expect100-timeout form form-string ftp-port happy-eyeballs-timeout-ms header hsts interface json
  keepalive-time key key-type libcurl limit-rate local-port login-options max-filesize max-redirs max-time netrc-file
  noproxy oauth2-bearer output output-dir parallel-max pass pinnedpubkey preproxy proto proto-default proto-redir proxy
  proxy-cacert proxy-capath proxy-cert proxy-cert-type proxy-ciphers proxy-header proxy-key proxy-key-type proxy-pass
  proxy-user proxy1.0 quote range rate referer request request-target resolve retry retry-delay retry-max-time
  service-name socks4 socks4a socks5 socks5-hostname speed-limit speed-time stderr telnet-option time-cond tls-max
  tls13-ciphers tlsauthtype tlspassword tlsuser trace trace-ascii unix-socket upload-file url url-query user user-agent
  variable write-out`)

/** These are about curl's own screen, or ask for what the step does anyway. */
export const IDLE = names(`basic compressed disable fail fail-with-body globoff http1.1 include location no-buffer
  no-progress-meter progress-bar show-error show-headers silent verbose`)

export interface Option {
  /** Its long name, or `url` for a word that is no option. */
  name: string
  spelling: string
  value: string
}

export function optionsOf(words: readonly string[]): Option[] {
  const [options, left] = [[] as Option[], [...words]]
  function add(name: string, spelling: string, attached: string | undefined): void {
    const value = WITH_VALUE.has(name) ? (attached ?? left.shift()) : ''
    if (value === undefined) throw new Refusal(`The curl command ends at ${spelling}, which needs a value after it.`)
    options.push({ name, spelling, value })
  }
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    const [, long, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? []
    if (long) add(long, `--${long}`, attached)
    else if (!word.startsWith('-')) add('url', '', word)
    else if (word !== '--') {
      for (const [at, letter] of [...word.slice(1)].entries()) {
        const name = own(SHORT, letter) ?? letter
        add(name, `-${letter}`, word.slice(at + 2) || undefined)
        if (WITH_VALUE.has(name)) break
      }
    }
  }
  return options
}
