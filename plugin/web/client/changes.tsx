import { memo } from 'react'
import type { Replies, Requests } from '../api.js'
import { useEnvironment, useSessionName } from './environment.js'
import { FileCard } from './file-card.js'
import { formatTime, oneLine, shortId } from './format.js'
import { ConfigChanges, Empty, LineCounts, Loaded, PathList, Select, usePaging } from './parts.js'
import { titleOf, type Session } from './steps.js'
import { useLoad } from './use-load.js'

export const OWN: string = 'own'
export const NEXT: string = 'next'
export const WORKSPACE: string = 'workspace'

const FILES_PER_PAGE = 100
/** Files start folded once this many lines lie above them. */
const LINES_UNFOLDED = 1000
const OPTION_LENGTH = 60

export function TargetPicker(props: {
  sessions: Session[]
  hasOwn: boolean
  hasNext: boolean
  value: string
  onChange(target: string): void
}) {
  const { t } = useEnvironment()
  return (
    <label className="rt-target">
      <span className="rt-dim">{t.compareWith}</span>
      <Select label={t.compareWith} value={props.value} onChange={props.onChange}>
        <option value={OWN} disabled={!props.hasOwn}>
          {t.endOfStep}
        </option>
        <option value={NEXT} disabled={!props.hasNext}>
          {t.nextCheckpoint}
        </option>
        <option value={WORKSPACE}>{t.workspaceNow}</option>
        {props.sessions.map(session => (
          <SessionOptions key={session.id ?? ''} session={session} />
        ))}
      </Select>
    </label>
  )
}

const SessionOptions = memo(function SessionOptions({ session }: { session: Session }) {
  const { t } = useEnvironment()
  return (
    <optgroup label={oneLine(useSessionName(session.id))}>
      {session.steps.map(step => (
        <option key={step.id} value={step.id}>
          {`#${shortId(step.id)} · ${formatTime(step.time, 'clock', t)} · ${titleOf(step, t).slice(0, OPTION_LENGTH)}`}
        </option>
      ))}
    </optgroup>
  )
})

export function Changes({ split, revision, ...request }: Requests['diff'] & { split: boolean; revision: unknown }) {
  const { api, t } = useEnvironment()
  const load = useLoad(signal => api.diff(request, signal), [revision])
  return (
    <Loaded load={load} failure={t.cannotCompare}>
      {diff => <Files diff={diff} request={request} split={split} />}
    </Loaded>
  )
}

function Files({
  diff: { from, to, files, skipped, skippedByBoth, config },
  request,
  split,
}: {
  diff: Replies['diff']
  request: Requests['diff']
  split: boolean
}) {
  const { t } = useEnvironment()
  const [shown, more] = usePaging(files.length, FILES_PER_PAGE)
  const sum = (key: 'additions' | 'deletions'): number => files.reduce((total, file) => total + file[key], 0)
  const end = to === null ? t.workspaceNow : `#${shortId(to)}`
  const range = request.span ? `#${shortId(request.from)} → ${t.endOfStep}` : `#${shortId(from)} → ${end}`
  const uncompared = [...skipped, ...skippedByBoth].map(({ path, reason }) => ({ path, remark: t.skipReasons[reason] }))
  let linesAbove = 0

  return (
    <>
      {files.length === 0 ? (
        <Empty title={uncompared.length > 0 ? t.sameHeldFiles : config.length > 0 ? t.sameFiles : t.noDifferences}>
          {range}
        </Empty>
      ) : (
        <p className="rt-summary" role="status">
          <span>
            {t.filesChanged(files.length)}
            <LineCounts additions={sum('additions')} deletions={sum('deletions')} />
          </span>{' '}
          <span className="rt-dim">{range}</span>
        </p>
      )}
      {files.slice(0, shown).map(file => {
        const unfolded = linesAbove < LINES_UNFOLDED && file.summary !== 'truncated'
        for (const hunk of file.hunks) linesAbove += hunk.lines.length
        return <FileCard key={file.path} {...{ file, request, split, unfolded }} />
      })}
      {more}
      <ConfigChanges title={t.settingsChanged(config.length)} lines={config} />
      <PathList open={skipped.length > 0} title={t.notCompared(uncompared.length)} items={uncompared} />
    </>
  )
}
