import { useDeferredValue, useMemo, useState, type ReactNode } from 'react'
import type { Status } from '../../core/wire.js'
import { Details } from './details.js'
import { useEnvironment, useSessionName } from './environment.js'
import { formatBytes } from '../bytes.js'
import { shortId, visible } from './format.js'
import { Frame } from './frame.js'
import { Empty, Icon, Loaded } from './parts.js'
import { search, sessionsOf } from './steps.js'
import { SessionList } from './timeline.js'
import { useLoad } from './use-load.js'

interface Props {
  root: string
  /** A new value reads the timeline again. */
  revision: unknown
  /** The toolbar. */
  children: ReactNode
  /** Buttons that lead to a question, which an open diff would cover. They are there only while none is open. */
  actions?: ReactNode
}

export function Workspace({ root, revision, children, actions }: Props) {
  const { api, t, sessionId } = useEnvironment()
  const load = useLoad(
    async signal => ({ root, ...(await api.timeline({ root, sessionId }, signal)) }),
    [root, revision],
  )
  const timeline = load.value?.root === root ? load.value : undefined
  const sessions = useMemo(() => sessionsOf(timeline?.turns ?? [], sessionId), [timeline, sessionId])
  const [query, setQuery] = useState('')
  const settledQuery = useDeferredValue(query)
  const found = useMemo(() => search(sessions, settledQuery), [sessions, settledQuery])
  const [selectedId, select] = useState<string>()
  const selected = useMemo(
    () => sessions.flatMap(({ steps }) => steps).find(({ id }) => id === selectedId),
    [sessions, selectedId],
  )
  const close = () => select(undefined)

  return (
    <Frame
      onClose={close}
      details={timeline && selected && <Details {...{ root, timeline, sessions }} step={selected} onClose={close} />}
    >
      <div className="rt-toolbar" aria-busy={load.pending}>
        {children}
        {!selected && actions}
      </div>
      <Loaded load={{ ...load, value: timeline }} failure={t.cannotRead}>
        {({ status }) => (
          <>
            {sessionId === undefined && (
              <Storage status={status} count={sessions.reduce((count, { steps }) => count + steps.length, 0)} />
            )}
            {status.interrupted && <Interruption {...status.interrupted} />}
            {status.warnings.map(({ code, message }) => (
              <p key={code + message} className="rt-notice" data-tone="warn" role="status">
                {code}: {visible(message)}
              </p>
            ))}
            {sessions.length === 0 ? (
              <Empty title={t.noCheckpoints}>{t.noCheckpointsHint}</Empty>
            ) : (
              <>
                <label className="rt-search">
                  <Icon name="search" />
                  <input
                    type="search"
                    aria-label={t.search}
                    placeholder={t.search}
                    value={query}
                    onChange={event => setQuery(event.target.value)}
                  />
                </label>
                {found.length === 0 && <Empty title={t.noMatches} />}
                <SessionList root={root} sessions={found} selectedId={selected?.id} onSelect={select} />
              </>
            )}
          </>
        )}
      </Loaded>
    </Frame>
  )
}

function Storage({ status: { usedBytes, quotaBytes }, count }: { status: Status; count: number }) {
  const { t } = useEnvironment()
  const text = t.storageUsed(formatBytes(usedBytes), formatBytes(quotaBytes))
  const percent = Math.min(100, (100 * usedBytes) / quotaBytes)
  return (
    <div className="rt-storage">
      <span>{t.checkpoints(count)}</span>
      <span
        className="rt-meter"
        role="meter"
        aria-label={t.storage}
        aria-valuenow={Math.round(percent)}
        aria-valuetext={text}
        data-full={percent >= 90}
      >
        <span style={{ width: `${percent}%` }} />
      </span>
      <span>{text}</span>
    </div>
  )
}

function Interruption({ target, guard, sessionId }: NonNullable<Status['interrupted']>) {
  const { t } = useEnvironment()
  const session = useSessionName(sessionId)
  return (
    <div className="rt-notice" data-tone="warn" role="alert">
      <strong>{t.interrupted(shortId(target), session)}</strong>
      <p>{t.interruptedHint(guard !== undefined)}</p>
    </div>
  )
}
