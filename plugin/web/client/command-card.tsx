// A command in the chat: its progress and the details of its question while it runs, and then its result.
import { useEnvironment } from './environment.js'
import type { CommandResult, SessionProps } from './host.js'
import { Icon } from './parts.js'
import { usePoll } from './use-load.js'
import { useEffect } from 'react'

const POLL_MS = 700
/** A list or the help is what the user asked to read. */
const LINES_UNFOLDED = 30

export function CommandCard({
  sessionId,
  node,
}: SessionProps & { node: { name?: string; outcome?: CommandResult | null } }) {
  const { t } = useEnvironment()
  return (
    <div className="rt-tab rt-card">
      {node.outcome ? (
        <ResultText result={node.outcome} />
      ) : (
        <>
          <p className="rt-dim">{t.running(node.name ?? '')}</p>
          <Activity sessionId={sessionId} />
        </>
      )}
    </div>
  )
}

export function ResultText({ result: { kind, text = '' }, folded }: { result: CommandResult; folded?: boolean }) {
  const [headline, ...rest] = text.split('\n')
  const tone = kind === 'error' ? 'error' : undefined
  if (rest.length === 0) {
    return (
      <p className="rt-result" data-tone={tone}>
        {headline}
      </p>
    )
  }
  return (
    <details className="rt-result" data-tone={tone} open={!folded && rest.length <= LINES_UNFOLDED}>
      <summary>
        <Icon name="chevron" />
        {headline}
      </summary>
      <pre tabIndex={0}>{rest.join('\n')}</pre>
    </details>
  )
}

export function Activity({ sessionId }: { sessionId: string }) {
  const { api, t } = useEnvironment()
  const { progress, details } = usePoll(signal => api.activity({ sessionId }, signal), POLL_MS, [sessionId]) ?? {}
  // The host leaves the focus where it was when it shows a question.
  useEffect(() => {
    if (details !== undefined) document.querySelector<HTMLElement>('[role=radiogroup] [role=radio]')?.focus()
  }, [details])
  if (details !== undefined) return <ResultText folded result={{ kind: 'success', text: `${t.details}\n${details}` }} />
  if (progress === undefined) return null
  return (
    <p className="rt-progress">
      <span role="status">{t.bisecting(progress)}</span>
      <button
        type="button"
        className="rt-button"
        onClick={() => void api.stop({ sessionId }, new AbortController().signal)}
      >
        {t.stop}
      </button>
    </p>
  )
}
