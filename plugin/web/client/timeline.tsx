import { memo, useMemo, useState, type KeyboardEvent } from 'react'
import type { Totals } from '../../core/wire.js'
import { openSessionOf } from '../../host/browser.js'
import { MAX_SPANS } from '../api.js'
import { useEnvironment, useSessionName } from './environment.js'
import { formatTime, oneLine } from './format.js'
import { Failure, Icon, usePaging } from './parts.js'
import { StepRow } from './step-row.js'
import type { Session, Step } from './steps.js'
import { useLoad } from './use-load.js'

const SESSIONS_PER_PAGE = 20
const SESSIONS_UNFOLDED = 3
const STEPS_PER_PAGE = 50

interface Selection {
  root: string
  selectedId: string | undefined
  onSelect(id: string): void
}

export const SessionList = memo(function SessionList({ sessions, ...selection }: Selection & { sessions: Session[] }) {
  const [shown, more] = usePaging(sessions.length, SESSIONS_PER_PAGE)

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('.rt-step')]
    const at = rows.indexOf(event.target as HTMLElement)
    const destinations: Record<string, number> = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }
    const row = at >= 0 && rows[destinations[event.key] ?? -1]
    if (!row) return
    event.preventDefault()
    row.focus()
    if (selection.selectedId !== undefined) row.click()
  }

  return (
    <div className="rt-sessions" onKeyDown={onKeyDown}>
      {sessions.slice(0, shown).map((session, index) => (
        <SessionSection key={session.id ?? ''} session={session} recent={index < SESSIONS_UNFOLDED} {...selection} />
      ))}
      {more}
    </div>
  )
})

function SessionSection({ session, recent, ...selection }: Selection & { session: Session; recent: boolean }) {
  const { t, useSessions } = useEnvironment()
  const name = oneLine(useSessionName(session.id))
  const isCurrent = useSessions(sessions => session.id !== undefined && session.id === openSessionOf(sessions))
  const [chosen, setOpen] = useState<boolean>()
  const open = chosen ?? (recent || isCurrent)
  return (
    <section className="rt-session" aria-label={name}>
      <h3>
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="chevron" />
          <span className="rt-clip">{name}</span>
          {isCurrent && (
            <span className="rt-tag" data-tone="info">
              {t.current}
            </span>
          )}
          <span className="rt-session-facts">
            {t.checkpoints(session.steps.length)} · {formatTime(session.steps[0]!.time, 'day', t)}
          </span>
        </button>
      </h3>
      {open && <Steps steps={session.steps} {...selection} />}
    </section>
  )
}

function Steps({ root, steps, selectedId, onSelect }: Selection & { steps: Step[] }) {
  const { t } = useEnvironment()
  const [count, more] = usePaging(steps.length, STEPS_PER_PAGE)
  const shown = useMemo(() => steps.slice(0, count), [steps, count])
  const { totalsOf, load } = useTotals(root, shown)
  // Tab stops once in a session; the arrow keys do the rest.
  const tabStop = shown.find(({ id }) => id === selectedId) ?? shown[0]

  return (
    <>
      <Failure title={t.cannotCount} load={load} />
      {[...Map.groupBy(shown, step => step.of)].map(([{ number: turn, prompt }, group]) => (
        <div className="rt-prompt" key={group.at(-1)!.id}>
          {(prompt || turn !== undefined) && (
            <h4 title={prompt}>
              {turn !== undefined && <span className="rt-turn">{t.turn(turn)}</span>}
              {prompt && <bdi>{oneLine(prompt)}</bdi>}
            </h4>
          )}
          <ol>
            {group.map(step => (
              <StepRow
                key={step.id}
                step={step}
                totals={totalsOf(step)}
                selected={step.id === selectedId}
                tabStop={step === tabStop}
                onSelect={onSelect}
              />
            ))}
          </ol>
        </div>
      ))}
      {more}
    </>
  )
}

/** Counting lines reads file contents, so it is done only for the steps on show, and once for each. */
function useTotals(root: string, steps: Step[]) {
  const { api } = useEnvironment()
  const [known] = useState(() => new Map<string, Totals | null>())
  const load = useLoad(
    async signal => {
      const missing = steps.flatMap(({ span }) => (span && !known.has(span.join()) ? [span] : []))
      while (missing.length > 0) {
        const spans = missing.splice(0, MAX_SPANS)
        const totals = await api.totals({ root, spans }, signal)
        spans.forEach((span, index) => known.set(span.join(), totals[index] ?? null))
      }
    },
    [root, steps],
  )
  return { load, totalsOf: ({ span }: Step) => (span && known.get(span.join())) ?? undefined }
}
