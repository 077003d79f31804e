// Stands in for the module `@napi-rs/keyring`, so that no test touches the user's own keychain.

export const keychain = new Map<string, string>()

export class AsyncEntry {
  readonly #account: string

  constructor(_service: string, account: string) {
    this.#account = account
  }

  async getPassword(): Promise<string | null> {
    return keychain.get(this.#account) ?? null
  }

  async setPassword(value: string): Promise<void> {
    keychain.set(this.#account, value)
  }

  async deleteCredential(): Promise<boolean> {
    return keychain.delete(this.#account)
  }
}
