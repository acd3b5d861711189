// The library, which loads with no DSH installed. It is also the bundle's root row.

export { openWorkspace, type Workspace, type WorkspaceOptions } from './checkpoint/workspace.js'
export { canonicalJson, fingerprint } from './json.js'
export { redact, type RedactOptions, type RedactResult } from './redact.js'

export const name = 'dsh-retake'

export function apply(): void {}
