// Shows what a restore would do. In a session a button sends its command, which asks first; Settings offers it to copy.
import { useRef, useState } from 'react'
import type { Preview, Skipped } from '../../core/wire.js'
import type { Preferences } from '../api.js'
import { rewindCommand } from './command.js'
import { useEnvironment, useSessionName } from './environment.js'
import { formatBytes } from '../bytes.js'
import { oneLine, shortId } from './format.js'
import { Choice, Loaded, Path, PathList, usePaging } from './parts.js'
import type { Step } from './steps.js'
import { useLoad } from './use-load.js'

const FILES_PER_PAGE = 200

export function Restore({
  root,
  step,
  preferences,
  onSent,
}: {
  root: string
  step: Step
  preferences: Preferences
  onSent(): void
}) {
  const { api, commands, t, sessionId } = useEnvironment()
  const session = oneLine(useSessionName(step.sessionId))
  const inSession = step.sessionId !== undefined
  const [scope, setScope] = useState<'workspace' | 'all'>('workspace')
  const [exactChosen, setExact] = useState(false)
  const exact = exactChosen || preferences.alwaysExact
  const [unticked, setUnticked] = useState<ReadonlySet<string>>(new Set())
  const load = useLoad(signal => api.preview({ root, id: step.id, exact, sessionId }, signal), [step, exact])

  const selective = preferences.selectiveRestore && !exact
  const changes = load.value?.changes ?? []
  const ticked = selective ? changes.filter(({ path }) => !unticked.has(path)) : changes
  const plan = {
    id: step.id,
    exact,
    files: ticked.length < changes.length ? ticked.map(({ path }) => path) : undefined,
  }
  const command = rewindCommand(plan, scope)
  function send(line: string): void {
    onSent()
    void commands.run(sessionId!, line, true)
  }

  return (
    <>
      <div className="rt-pane" aria-busy={load.pending}>
        <p>
          {step.kind === 'guard' ? t.restoresGuard : step.calls?.length ? t.restoresBeforeCall : t.restoresCheckpoint}
        </p>
        <div className="rt-options">
          {inSession && (
            <Choice
              label={t.scope}
              options={{ workspace: t.filesOnly, all: t.everything }}
              value={scope}
              onChange={setScope}
            />
          )}
          <label>
            <input
              type="checkbox"
              checked={exact}
              disabled={preferences.alwaysExact}
              onChange={event => setExact(event.target.checked)}
            />
            {t.exact}
          </label>
        </div>
        <Loaded load={load} failure={t.cannotPreview}>
          {preview => (
            <>
              <Warnings preview={narrowed(preview, plan.files)} exact={exact} />
              <TickList preview={preview} ticked={ticked} onChange={selective ? setUnticked : undefined} />
              {!selective && changes.length > 0 && <p className="rt-dim">{t.allOrNone[exact ? 'exact' : 'setting']}</p>}
              <LeftAlone preview={narrowed(preview, plan.files)} />
            </>
          )}
        </Loaded>
      </div>
      {sessionId !== undefined && (
        <footer className="rt-command">
          <div className="rt-actions">
            {step.changeCount > 0 && !step.takenBack && (
              <button type="button" className="rt-button" onClick={() => send(`/rewind revert ${shortId(step.id)}`)}>
                {t.revertStep}
              </button>
            )}
            <button
              type="button"
              className="rt-button"
              data-primary
              disabled={plan.files?.length === 0}
              onClick={() => send(command)}
            >
              {t.restoreNow}
            </button>
          </div>
        </footer>
      )}
      {sessionId === undefined && load.value && (
        <footer className="rt-command">
          {plan.files?.length === 0 ? <p role="status">{t.tickAFile}</p> : <Command key={command} text={command} />}
          <p className="rt-dim">{scope === 'all' ? t.runInSession(session) : t.runInAnySession}</p>
        </footer>
      )}
    </>
  )
}

/** A restore of some files meets only what lies on the way to them. */
function narrowed(preview: Preview, files: string[] | undefined): Preview {
  if (!files) return preview
  const reached = new Set(
    files.flatMap(file => file.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'))),
  )
  return {
    ...preview,
    obstacles: preview.obstacles.filter(({ path }) => reached.has(path)),
    unprotected: preview.unprotected.filter(({ path }) => reached.has(path)),
    inUse: preview.inUse.filter(({ path }) => reached.has(path)),
    folders: preview.folders.filter(path => reached.has(path)),
  }
}

const plain = (paths: string[]) => paths.map(path => ({ path }))

function useReasons(skipped: Skipped[]) {
  const { t } = useEnvironment()
  return skipped.map(({ path, reason }) => ({ path, remark: t.skipReasons[reason] }))
}

function Warnings({
  preview: { obstacles, unprotected, gone, setAside, inUse, skipped },
  exact,
}: {
  preview: Preview
  exact: boolean
}) {
  const { t } = useEnvironment()
  const evicted = skipped.filter(({ reason }) => reason === 'evicted').map(({ path }) => path)
  const blocking = exact
    ? []
    : obstacles.map(({ path, found, wanted }) => ({ path, remark: t.obstacle(t.types[found], t.types[wanted]) }))
  return (
    <>
      <PathList warn title={t.obstacles(blocking.length)} items={blocking} />
      <PathList warn title={t.unprotected(unprotected.length)} items={useReasons(unprotected)} />
      <PathList
        warn
        title={t.inUse(inUse.length)}
        items={inUse.map(({ path, program, pid }) => ({ path, remark: t.heldBy(oneLine(program), pid) }))}
      />
      <PathList warn title={t.evicted(evicted.length)} items={plain(evicted)} />
      <PathList warn title={t.gone(gone.length)} items={useReasons(gone)} />
      <PathList warn title={t.setAside(setAside.length)} items={exact ? plain(setAside) : []} />
    </>
  )
}

function LeftAlone({ preview: { folders, kept, skipped, gone } }: { preview: Preview }) {
  const { t } = useEnvironment()
  const isGone = new Set(gone.map(({ path }) => path))
  const present = skipped.filter(({ path }) => !isGone.has(path))
  return (
    <>
      <PathList title={t.folders(folders.length)} items={plain(folders)} />
      <PathList open title={t.kept(kept.length)} items={plain(kept)} />
      <PathList title={t.leftAlone(present.length)} items={useReasons(present)} />
    </>
  )
}

interface TickListProps {
  preview: Preview
  ticked: Preview['changes']
  /** Absent when it is all files or none. */
  onChange: ((unticked: ReadonlySet<string>) => void) | undefined
}

function TickList({ preview: { changes, outside, unchanged }, ticked, onChange }: TickListProps) {
  const { t } = useEnvironment()
  const [shown, more] = usePaging(changes.length, FILES_PER_PAGE)
  if (changes.length === 0)
    return (
      <p className="rt-summary" role="status">
        {t.nothingToWrite}
      </p>
    )
  const isTicked = new Set(ticked.map(({ path }) => path))
  const isOutside = new Set(outside)
  const all = ticked.length === changes.length
  const untick = (rule: (path: string) => boolean) => onChange?.(new Set(changes.map(({ path }) => path).filter(rule)))

  return (
    <div className="rt-ticks">
      <label className="rt-tick-all">
        <input
          type="checkbox"
          ref={box => box && (box.indeterminate = !all && ticked.length > 0)}
          checked={all}
          disabled={!onChange}
          onChange={() => untick(() => all)}
        />
        {t.ticked(ticked.length, changes.length)}
        {unchanged > 0 && <span className="rt-dim">{t.alreadyMatch(unchanged)}</span>}
        <span className="rt-size">{formatBytes(ticked.reduce((total, { bytes }) => total + bytes, 0))}</span>
      </label>
      {changes.slice(0, shown).map(({ path, action, bytes }) => (
        <label key={path}>
          <input
            type="checkbox"
            checked={isTicked.has(path)}
            disabled={!onChange}
            onChange={() => untick(other => isTicked.has(other) === (other === path))}
          />
          <Path path={path} />
          <span className="rt-tag" data-tone={action === 'create' ? 'good' : undefined}>
            {t.actions[action]}
          </span>
          {isOutside.has(path) && (
            <span className="rt-tag" data-tone="warn">
              {t.outside}
            </span>
          )}
          <span className="rt-size">{formatBytes(bytes)}</span>
        </label>
      ))}
      {more}
    </div>
  )
}

function Command({ text }: { text: string }) {
  const { t } = useEnvironment()
  const code = useRef<HTMLElement>(null)
  const [outcome, setOutcome] = useState<'copy' | 'copied' | 'copyByHand'>('copy')

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setOutcome('copied')
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(code.current!)
      setOutcome('copyByHand')
    }
  }

  return (
    <div>
      <code ref={code}>{text}</code>
      <button type="button" className="rt-button" data-primary aria-live="polite" onClick={copy}>
        {t[outcome]}
      </button>
    </div>
  )
}
