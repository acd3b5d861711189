import { memo } from 'react'
import type { Totals } from '../../core/wire.js'
import { useEnvironment } from './environment.js'
import { formatTime, oneLine, visiblePath } from './format.js'
import { Icon, LineCounts } from './parts.js'
import { captionOf, tellingCalls, type Step } from './steps.js'

const CALLS_SHOWN = 3

interface Props {
  step: Step
  totals: Totals | undefined
  selected: boolean
  tabStop: boolean
  onSelect(id: string): void
}

export const StepRow = memo(function StepRow({ step, totals, selected, tabStop, onSelect }: Props) {
  const { t } = useEnvironment()
  const { id, kind, time, note, calls = [] } = step
  const shownCalls = tellingCalls(step).slice(0, CALLS_SHOWN)
  const deleted = step.changes.filter(({ status }) => status === 'removed').map(({ path }) => visiblePath(path))
  return (
    <li>
      <button
        type="button"
        className="rt-step"
        data-kind={kind}
        aria-current={selected}
        tabIndex={tabStop ? 0 : -1}
        onClick={() => onSelect(id)}
      >
        <span className="rt-marker">{kind === 'guard' && <Icon name="shield" />}</span>
        <time dateTime={new Date(time).toISOString()} title={formatTime(time, 'full', t)}>
          {formatTime(time, 'clock', t)}
        </time>
        <span className="rt-what">
          {shownCalls.map(({ name, summary = '' }, index) => (
            <span key={index} className="rt-clip" title={summary}>
              <span className="rt-tool">{oneLine(name)}</span> <code>{oneLine(summary)}</code>
            </span>
          ))}
          {calls.length > shownCalls.length && (
            <span className="rt-dim">{t.moreCalls(calls.length - shownCalls.length)}</span>
          )}
          {deleted.length > 0 && kind !== 'guard' && (
            <span className="rt-clip rt-minus">{t.deleted(deleted.slice(0, 10).join(', '))}</span>
          )}
          {step.takenBack && <span className="rt-dim">{t.takenBack}</span>}
          {calls.length === 0 && (kind === 'guard' || !note) && (
            <span className="rt-clip rt-dim">
              {kind === 'guard' && (
                <span className="rt-tag" data-tone="warn" title={t.guardHint}>
                  {t.guard}
                </span>
              )}{' '}
              {captionOf(step, t)}
            </span>
          )}
          {note && (
            <bdi className="rt-note" title={note}>
              {oneLine(note)}
            </bdi>
          )}
          {step.evicted !== undefined && <span className="rt-dim">{t.evicted(step.evicted)}</span>}
          {step.byOthersCount > 0 && (
            <span className="rt-clip rt-dim">
              {t.byOthers(
                step.byOthers
                  .slice(0, 10)
                  .map(({ path }) => visiblePath(path))
                  .join(', '),
              )}
            </span>
          )}
        </span>
        {totals && (
          <span className="rt-totals">
            {totals.files > 0
              ? t.files(totals.files)
              : totals.skipped > 0
                ? t.notCompared(totals.skipped)
                : t.unchanged}
            <LineCounts {...totals} />
          </span>
        )}
      </button>
      {step.prunedBefore !== undefined && <p className="rt-gap rt-dim">{t.pruned(step.prunedBefore)}</p>}
    </li>
  )
})
