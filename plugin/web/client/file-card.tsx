import { useMemo, useState } from 'react'
import type { FileDiff, Hunk } from '../../core/wire.js'
import type { Requests } from '../api.js'
import { rowsOf, type Line } from './diff-rows.js'
import { useEnvironment } from './environment.js'
import { formatBytes } from '../bytes.js'
import { visible, visiblePath } from './format.js'
import type { Messages } from './messages/en.js'
import { Icon, LineCounts, Loaded, Path, usePaging } from './parts.js'
import { useLoad } from './use-load.js'

const ROWS_PER_PAGE = 400
/** A minified file is one enormous line. */
const LINE_LENGTH = 2000
const SIGNS = { same: '', removed: '−', added: '+' }
const TONES = { added: 'good', removed: 'error' }

interface Props {
  file: FileDiff
  request: Requests['diff']
  split: boolean
}

export function FileCard({ unfolded, ...props }: Props & { unfolded: boolean }) {
  const { t } = useEnvironment()
  const { file } = props
  const [open, setOpen] = useState(unfolded)
  const hasContent = file.hunks.length > 0 || file.summary !== undefined
  return (
    <section className="rt-file" aria-label={visiblePath(file.path)}>
      <h4>
        <button
          type="button"
          aria-expanded={hasContent ? open : undefined}
          disabled={!hasContent}
          onClick={() => setOpen(!open)}
        >
          <Icon name="chevron" />
          <Path path={file.path} />
          {file.status !== 'changed' && (
            <span className="rt-tag" data-tone={TONES[file.status]}>
              {t.statuses[file.status]}
            </span>
          )}
          {remarksOn(file, t).map(remark => (
            <span key={remark} className="rt-tag">
              {remark}
            </span>
          ))}
          <span className="rt-totals">
            <LineCounts {...file} />
          </span>
        </button>
      </h4>
      {open &&
        (file.summary === 'truncated' ? <FetchedAlone {...props} /> : <Content file={file} split={props.split} />)}
    </section>
  )
}

function remarksOn({ before, after }: FileDiff, t: Messages): string[] {
  const { type } = (after ?? before)!
  if (before && after && before.type !== after.type) return [`${t.types[before.type]} → ${t.types[after.type]}`]
  const remarks = type === 'file' ? [] : [t.types[type]]
  if (before?.mode && after?.mode && before.mode !== after.mode) remarks.push(t.mode(before.mode, after.mode))
  return remarks
}

/** For a file that did not fit in the whole diff. */
function FetchedAlone({ file, request, split }: Props) {
  const { api, t } = useEnvironment()
  const load = useLoad(signal => api.diff({ ...request, file: file.path }, signal), [file])
  return (
    <Loaded load={load} failure={t.cannotCompare}>
      {({ files }) => <Content file={files.find(({ path }) => path === file.path) ?? file} split={split} />}
    </Loaded>
  )
}

function Content({ file: { hunks, summary, status, before, after }, split }: Omit<Props, 'request'>) {
  const { t } = useEnvironment()
  // A file that is wholly new or gone would leave one side blank.
  if (hunks.length > 0) return <Lines hunks={hunks} split={split && status === 'changed'} />
  if (!summary) return null
  const sizes = [before, after].flatMap(side => (side ? [formatBytes(side.bytes)] : []))
  return (
    <p className="rt-file-summary">
      {t.summaries[summary]} · {sizes.join(' → ')}
    </p>
  )
}

function Lines({ hunks, split }: { hunks: Hunk[]; split: boolean }) {
  const rows = useMemo(() => rowsOf(hunks, split), [hunks, split])
  const [shown, more] = usePaging(rows.length, ROWS_PER_PAGE)
  const last = hunks.at(-1)!
  const digits = String(Math.max(last.oldStart + last.oldLines, last.newStart + last.newLines)).length
  const numbers = <col style={{ width: `calc(${Math.max(digits, 2)}ch + 16px)` }} />
  return (
    <>
      <table className="rt-lines" data-split={split}>
        <colgroup>
          {numbers}
          {split && <col />}
          {numbers}
          <col />
        </colgroup>
        <tbody>
          {rows.slice(0, shown).map((row, index) => (
            <tr key={index}>
              {'heading' in row ? (
                <td className="rt-hunk" colSpan={split ? 4 : 3}>
                  {row.heading}
                </td>
              ) : 'line' in row ? (
                <>
                  <LineNumber line={row.line} side="oldNumber" />
                  <LineNumber line={row.line} side="newNumber" />
                  <LineText line={row.line} />
                </>
              ) : (
                <>
                  <LineNumber line={row.left} side="oldNumber" />
                  <LineText line={row.left} />
                  <LineNumber line={row.right} side="newNumber" />
                  <LineText line={row.right} />
                </>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  )
}

function LineNumber({ line, side }: { line: Line | undefined; side: 'oldNumber' | 'newNumber' }) {
  return (
    <td className="rt-number" data-kind={line?.kind ?? 'none'}>
      {line?.[side]}
    </td>
  )
}

function LineText({ line }: { line: Line | undefined }) {
  const { t } = useEnvironment()
  if (!line) return <td data-kind="none" />
  const { kind, text, edit: [start, end] = [0, 0] } = line
  // Of a long line, show the stretch in which it changed.
  const first = text.length > LINE_LENGTH ? Math.max(0, start - LINE_LENGTH / 10) : 0
  const last = Math.min(text.length, first + LINE_LENGTH)
  const part = (from: number, to: number): string => visible(text.slice(from, Math.min(to, last)))
  return (
    <td className="rt-code" data-kind={kind} data-sign={SIGNS[kind]}>
      {first > 0 && <i>{t.charactersHidden(first)}</i>}
      {part(first, start)}
      {end > start && <mark>{part(start, end)}</mark>}
      {part(end, last)}
      {last < text.length && <i>{t.charactersHidden(text.length - last)}</i>}
      {line.lacksLineFeed && <i>{t.noLineFeed}</i>}
    </td>
  )
}
