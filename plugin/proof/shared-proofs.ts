// How the proof row lends the browser's service the proofs of a session.
import type { Context } from '@deepseek-ai/cordis'
import type { SessionProof } from '../core/wire.js'

const SERVICE = 'retakeProofs'

type ProofsOf = (sessionId: string) => Promise<SessionProof[]>

export const shareProofs = (ctx: Context, of: ProofsOf): unknown => ctx.provide(SERVICE, { of })

/** None while the row is off. */
export async function sharedProofs(ctx: Context, sessionId: string): Promise<SessionProof[]> {
  return (ctx.get(SERVICE) as { of: ProofsOf } | undefined)?.of(sessionId) ?? []
}
