// Connectors load on first use. One that leaves something running says here how to end it.

const closers = new Set<() => Promise<void>>()

export function onClosing(close: () => Promise<void>): void {
  closers.add(close)
}

export async function closeConnectors(): Promise<void> {
  await Promise.allSettled([...closers].map((close) => close()))
}
