// Small pieces that every pane uses.
import { useId, useState, type ReactNode } from 'react'
import { useEnvironment } from './environment.js'
import { visible, visiblePath } from './format.js'
import type { Load } from './use-load.js'

const ICONS = {
  chevron: 'm6 3.5 4.5 4.5L6 12.5',
  close: 'm3.5 3.5 9 9m0-9-9 9',
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.8-4.1l1.8 1.6m0-3.2v3.2h-3.2',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3 3.2 3.2',
  shield: 'M8 1.8 2.8 3.7v4c0 3.1 2.2 5.4 5.2 6.5 3-1.1 5.2-3.4 5.2-6.5v-4Z',
  history: 'M2.5 8a5.5 5.5 0 1 0 1.8-4.1L2.5 5.5m0-3.2v3.2h3.2M8 5.2V8l2 1.3',
}

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg className={`rt-icon rt-icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  )
}

export function IconButton({ icon, label, onClick }: { icon: keyof typeof ICONS; label: string; onClick(): void }) {
  return (
    <button type="button" className="rt-icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  )
}

export function Select(props: {
  label: string
  title?: string
  value: string
  onChange(value: string): void
  children: ReactNode
}) {
  return (
    <span className="rt-select">
      <select
        aria-label={props.label}
        title={props.title}
        value={props.value}
        onChange={event => props.onChange(event.target.value)}
      >
        {props.children}
      </select>
      <Icon name="chevron" />
    </span>
  )
}

export function Path({ path }: { path: string }) {
  const text = visiblePath(path)
  const folder = text.slice(0, text.lastIndexOf('/') + 1)
  return (
    <span className="rt-path" dir="ltr">
      <span className="rt-dim">{folder}</span>
      {text.slice(folder.length)}
    </span>
  )
}

export function LineCounts({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <>
      {additions > 0 && <span className="rt-plus"> +{additions}</span>}
      {deletions > 0 && <span className="rt-minus"> −{deletions}</span>}
    </>
  )
}

export function Empty({ title, action, children }: { title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="rt-empty" role="status">
      <Icon name="history" />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  )
}

export function Failure({ title, load }: { title: string; load: Load<unknown> }) {
  const { t } = useEnvironment()
  if (load.error === undefined) return null
  return (
    <div className="rt-notice" data-tone="error" role="alert">
      <strong>{title}</strong>
      <p>{visible(load.error)}</p>
      <button type="button" className="rt-button" onClick={load.reload}>
        {t.retry}
      </button>
    </div>
  )
}

/** Shows the value of a load, or that it is on its way, or why it failed. */
export function Loaded<T>({
  load,
  failure,
  children,
}: {
  load: Load<T>
  failure: string
  children(value: T): ReactNode
}) {
  const { t } = useEnvironment()
  if (load.value !== undefined) return children(load.value)
  if (load.error !== undefined) return <Failure title={failure} load={load} />
  return (
    <div className="rt-skeleton" role="status" aria-label={t.loading}>
      <span />
      <span />
      <span />
    </div>
  )
}

/** How many of `total` items to draw, and the button that draws more. Each press doubles the number. */
export function usePaging(total: number, firstPage: number): [shown: number, more: ReactNode] {
  const { t } = useEnvironment()
  const [limit, setLimit] = useState(firstPage)
  const more = total > limit && (
    <button type="button" className="rt-more" onClick={() => setLimit(limit * 2)}>
      {t.showMore(total - limit)}
    </button>
  )
  return [Math.min(limit, total), more]
}

export function Choice<T extends string>(props: {
  label: string
  options: Record<T, string>
  value: T
  onChange: (value: NoInfer<T>) => void
}) {
  const name = useId()
  return (
    <div className="rt-choice" role="radiogroup" aria-label={props.label}>
      {(Object.keys(props.options) as T[]).map(option => (
        <label key={option}>
          <input type="radio" name={name} checked={option === props.value} onChange={() => props.onChange(option)} />
          {props.options[option]}
        </label>
      ))}
    </div>
  )
}

export function ConfigChanges({ title, lines }: { title: string; lines: string[] }) {
  if (lines.length === 0) return null
  return (
    <details className="rt-paths" open>
      <summary>
        <Icon name="chevron" />
        {title}
      </summary>
      <ul>
        {lines.map(line => (
          <li key={line} className="rt-path">
            {visible(line)}
          </li>
        ))}
      </ul>
    </details>
  )
}

/** A list of paths that folds, each with an optional remark. */
export function PathList({
  title,
  items,
  warn = false,
  open = warn,
}: {
  title: string
  items: { path: string; remark?: string }[]
  warn?: boolean
  open?: boolean
}) {
  const [shown, more] = usePaging(items.length, 50)
  if (items.length === 0) return null
  return (
    <details className="rt-paths" data-tone={warn ? 'warn' : undefined} open={open}>
      <summary>
        <Icon name="chevron" />
        {title}
      </summary>
      <ul>
        {items.slice(0, shown).map(({ path, remark }) => (
          <li key={path}>
            <Path path={path} /> <span className="rt-dim">{remark}</span>
          </li>
        ))}
      </ul>
      {more}
    </details>
  )
}
