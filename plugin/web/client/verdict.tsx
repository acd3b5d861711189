// The verdict of a turn's last proof, at the end of that turn.
import type { SessionProof } from '../../core/wire.js'
import type { Api } from '../api.js'
import { ResultText } from './command-card.js'
import { useEnvironment } from './environment.js'
import { oneLine } from './format.js'
import type { SessionProps } from './host.js'
import { useLoad } from './use-load.js'

const TESTS_SHOWN = 5
const TONES: Partial<Record<SessionProof['verdict'], string>> = {
  proven: 'good',
  reproduced: 'info',
  inconclusive: 'warn',
}

/** Every turn of a session that opens asks at once, and one request serves them all. */
const pending = new Map<string, Promise<SessionProof[]>>()

function proofsOf(api: Api, sessionId: string): Promise<SessionProof[]> {
  const request =
    pending.get(sessionId) ??
    api.proofs({ sessionId }, new AbortController().signal).finally(() => pending.delete(sessionId))
  pending.set(sessionId, request)
  return request
}

export function Verdict({
  sessionId,
  turn: { turn, end },
}: SessionProps & { turn: { turn: number; end?: { seq: number } } }) {
  const { api, t } = useEnvironment()
  const proofs = useLoad(() => proofsOf(api, sessionId), [sessionId, end?.seq])
  const proof = proofs.value?.findLast(candidate => candidate.turn === turn)
  if (!proof) return null
  const { verdict, reason, detail, flipped, unchecked, report } = proof
  return (
    <section className="rt-tab rt-card rt-verdict" aria-label={t.proof}>
      <p>
        <strong>{t.proof}</strong>{' '}
        <span className="rt-tag" data-tone={TONES[verdict] ?? 'error'}>
          {t.verdicts[verdict]}
          {reason && ` (${reason})`}
        </span>
      </p>
      {verdict !== 'proven' && <p>{oneLine(detail)}</p>}
      {flipped.slice(0, TESTS_SHOWN).map(test => (
        <p key={test} className="rt-clip">
          <span className="rt-dim">{t.flipped}</span> <code>{oneLine(test)}</code>
        </p>
      ))}
      {unchecked.map(line => (
        <p key={line} className="rt-dim">
          {t.notChecked} {oneLine(line)}
        </p>
      ))}
      <ResultText folded result={{ kind: 'success', text: `${t.report}\n${report}` }} />
    </section>
  )
}
