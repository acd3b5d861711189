// The library, which loads with no DSH installed. It is also the bundle's root row.

import { serveTimeline } from './web/row.js'

export { openWorkspace, type Workspace, type WorkspaceOptions } from './checkpoint/workspace.js'
export { canonicalJson, fingerprint } from './json.js'
export { redact, type RedactResult } from './redact.js'
export { prove, type ProveOptions } from './proof/prove.js'
export type { CodedError } from './core/errors.js'
export type { ErrorCode, RedactOptions, Report } from './core/wire.js'

export const name = 'dsh-retake'

/** Called by the host, to serve the Checkpoints tab. */
export function apply(ctx: object): void {
  serveTimeline(ctx)
}
