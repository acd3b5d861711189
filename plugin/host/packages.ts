// The host's packages, loaded only when they are used, so that a row which is off cannot fail for one.
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type * as Llm from '@deepseek-ai/dsh-llm'
import type * as Sessions from '@deepseek-ai/dsh-session'

const require = createRequire(import.meta.url)

export const llmPackage = (): typeof Llm => require('@deepseek-ai/dsh-llm') as typeof Llm
export const sessionPackage = (): typeof Sessions => require('@deepseek-ai/dsh-session') as typeof Sessions

export function hostVersion(): string {
  const manifests = [
    () => '@deepseek-ai/dsh/package.json',
    // The wheel of 0.1.5 lends no launcher package, and for each other one a stand-in of its version.
    () => join(dirname(require.resolve('@deepseek-ai/dsh-session')), 'package.json'),
  ]
  for (const manifest of manifests) {
    try {
      return (require(manifest()) as { version: string }).version
    } catch {
      continue
    }
  }
  // A host that is embedded in another program has neither.
  return 'unknown'
}
