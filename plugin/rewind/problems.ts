import type { Session } from '@deepseek-ai/dsh-session'
import type { Captured, Skipped, Warning } from '../core/wire.js'
import { describeError } from '../core/errors.js'
import { showProblem } from '../host/session-events.js'
import { isSurprise, section, shown, withReason } from './text.js'
import { callText } from '../core/call.js'

const NAMES_AT_OPENING = 5

/** Tells the user of trouble with work that no command waits for: once, though it recurs at every step. A failing capture, once a turn. */
export class Problems {
  /** Why the last capture failed, until one succeeds. */
  captureFailure: string | undefined
  private isFailureTold = false
  private hasCaptured = false
  private readonly told = new Set<string>()
  private readonly session: Session
  /** Names the folder, unless it is the session's own. */
  private readonly prefix: string

  constructor(session: Session, root: string) {
    this.session = session
    this.prefix = root === session.header.cwd ? 'checkpoint' : `checkpoint of ${shown(root)}`
  }

  captureFailed(error: unknown): void {
    this.captureFailure = describeError(error)
    if (!this.isFailureTold)
      this.show(`capture failed, so changes from here on cannot be rewound (${this.captureFailure})`)
    this.isFailureTold = true
  }

  turnEnded(): void {
    this.isFailureTold = false
  }

  captureSucceeded({ skipped, unprotected, warnings, interrupted }: Captured): void {
    this.captureFailure = undefined
    this.isFailureTold = false
    this.warn(warnings)
    // Later on, such a path is an ignored database that has outgrown the size for small files, for instance.
    this.tellUnprotected(this.hasCaptured ? unprotected.filter(({ reason }) => reason === 'ignored') : unprotected)
    this.hasCaptured = true
    if (interrupted) this.tell(callText('describeInterrupted', [interrupted, { audience: 'session', language: 'en' }]))
    const missing = skipped
      .filter(isSurprise)
      .map(withReason)
      .filter(name => !this.told.has(name))
    for (const name of missing) this.told.add(name)
    if (missing.length > 0)
      this.show(section(`${missing.length} path(s) were skipped and cannot be rewound`, missing).join('\n'))
  }

  private tellUnprotected(unprotected: Skipped[]): void {
    const names = unprotected.map(withReason).filter(name => !this.told.has(name))
    if (names.length === 0) return
    for (const name of names) this.told.add(name)
    const more =
      names.length > NAMES_AT_OPENING ? ` and ${names.length - NAMES_AT_OPENING} more ("retake doctor" lists them)` : ''
    const text = `not protected, so a rewind cannot bring back: ${shown(names.slice(0, NAMES_AT_OPENING).join(', '))}${more}`
    showProblem(this.session, 'checkpoint', `${this.prefix}: ${text}`, 'success')
  }

  warn(warnings: Warning[]): void {
    for (const { code, message } of warnings) this.tell(`${code}: ${message}`)
  }

  tell(text: string): void {
    if (!this.told.has(text)) this.show(text)
    this.told.add(text)
  }

  private show(text: string): void {
    showProblem(this.session, 'checkpoint', `${this.prefix}: ${text}`)
  }
}
