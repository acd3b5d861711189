// Who sent a message, and which host this is.
import { createRequire } from 'node:module'
import type { Message } from '@deepseek-ai/dsh-llm'

/** Plugins named themselves in `source.plugin` until 0.1.7, and in `source.kind` since. */
export function senderOf({ source }: Message): string {
  const { kind, plugin } = source as { kind: string; plugin?: string }
  return plugin ?? kind
}

export function hostVersion(): string {
  try {
    return (createRequire(import.meta.url)('@deepseek-ai/dsh/package.json') as { version: string }).version
  } catch {
    // A host that is embedded in another program has no launcher package.
    return 'unknown'
  }
}
