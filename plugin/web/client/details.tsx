import { useState } from 'react'
import type { Timeline } from '../api.js'
import { Changes, NEXT, OWN, TargetPicker, WORKSPACE } from './changes.js'
import { useEnvironment } from './environment.js'
import { formatBytes } from '../bytes.js'
import { formatTime, oneLine, shortId } from './format.js'
import { Choice, IconButton } from './parts.js'
import { Restore } from './restore.js'
import { titleOf, type Session, type Step } from './steps.js'

interface Props {
  root: string
  timeline: Timeline
  sessions: Session[]
  step: Step
  onClose(): void
}

/** The selected checkpoint. The pane, target and layout stay as they are while the selection moves. */
export function Details({ root, timeline, sessions, step, onClose }: Props) {
  const { t } = useEnvironment()
  const [pane, setPane] = useState<'changes' | 'restore'>('changes')
  const [wanted, setTarget] = useState(OWN)
  const [layout, setLayout] = useState<'unified' | 'split'>(timeline.preferences.sideBySide ? 'split' : 'unified')
  const target = availableTarget(step, wanted)
  const to = target === NEXT ? step.nextId : [OWN, WORKSPACE].includes(target) ? undefined : target
  const facts = [
    `#${shortId(step.id)}`,
    formatTime(step.time, 'full', t),
    t.holds(step.files, formatBytes(step.bytes)),
    step.provider === 'git' && 'git',
    step.legacy && t.fromOldPlugin,
  ]

  return (
    <section className="rt-details" aria-label={t.checkpoint(shortId(step.id))}>
      <header>
        <div>
          <h3 className="rt-clip" title={titleOf(step, t)}>
            {titleOf(step, t)}
          </h3>
          <p className="rt-dim">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </header>
      <div className="rt-controls">
        <Choice label={t.view} options={{ changes: t.changes, restore: t.restore }} value={pane} onChange={setPane} />
        {pane === 'changes' && (
          <>
            <TargetPicker
              sessions={sessions}
              hasOwn={step.span !== undefined}
              hasNext={step.nextId !== undefined}
              value={target}
              onChange={setTarget}
            />
            <Choice
              label={t.layout}
              options={{ unified: t.unified, split: t.sideBySide }}
              value={layout}
              onChange={setLayout}
            />
          </>
        )}
      </div>
      {pane === 'restore' ? (
        <Restore key={step.id} root={root} step={step} preferences={timeline.preferences} onSent={onClose} />
      ) : (
        <div className="rt-pane" key={`${step.id} ${target}`} tabIndex={0} role="group" aria-label={t.changes}>
          <Calls step={step} />
          <Changes
            root={root}
            from={step.id}
            span={target === OWN ? step.span : undefined}
            to={to}
            split={layout === 'split'}
            revision={timeline}
          />
        </div>
      )}
    </section>
  )
}

function availableTarget({ span, nextId }: Step, wanted: string): string {
  if (wanted === OWN && span) return OWN
  if (wanted !== OWN && wanted !== NEXT) return wanted
  return nextId ? NEXT : WORKSPACE
}

/** The heading has room for one call only. */
function Calls({ step: { calls = [], note } }: { step: Step }) {
  if (calls.length === 0 || (calls.length === 1 && !note)) return null
  return (
    <ul className="rt-calls">
      {note && <li className="rt-note">{oneLine(note)}</li>}
      {calls.map(({ name, summary = '' }, index) => (
        <li key={index}>
          <span className="rt-tool">{oneLine(name)}</span> <code>{oneLine(summary)}</code>
        </li>
      ))}
    </ul>
  )
}
