// The commands that only read or add checkpoints: list, diff and capture.
import type { Checkpoint, Diff } from '../core/wire.js'
import { describeError } from '../core/errors.js'
import { callText } from '../core/call.js'
import { configAt, configChanges, isConfigKey } from './config.js'
import type { Target } from './grammar.js'
import { failure, success, type Invocation, type Outcome } from './invocation.js'
import { interruptedText } from './problems.js'
import { resolveTarget } from './targets.js'
import {
  callsText,
  evictedText,
  localTime,
  turnAndStep,
  plural,
  section,
  shortId,
  shown,
  skippedSection,
  withReason,
} from './text.js'
import type { Checkpointer } from './checkpointer.js'

const HOW_TO_RESTORE =
  'run "/rewind <id>" to restore files and session, "/rewind workspace <id>" for the files alone, or "/rewind preview <id>" to look first'

export async function list({ checkpointer, elsewhere, settings, signal }: Invocation): Promise<Outcome> {
  const { listLimit } = settings.current
  const lines = await listOf(checkpointer, listLimit, signal)
  if (elsewhere.length === 0) return success(...lines)
  const parts = [`in ${shown(checkpointer.root)}: ${lines.join('\n')}`]
  for (const other of elsewhere) {
    const otherLines = await listOf(other, listLimit, signal).catch((error: unknown) => [shown(describeError(error))])
    parts.push(`in ${shown(other.root)}: ${otherLines.filter(line => line !== HOW_TO_RESTORE).join('\n')}`)
  }
  return success(...parts)
}

async function listOf(checkpointer: Checkpointer, listLimit: number, signal: AbortSignal): Promise<string[]> {
  const records = await checkpointer.list(signal)
  const { interrupted, warnings } = await checkpointer.store.call('status', null, { signal })
  const { captureFailure } = checkpointer.problems
  const alerts = [
    ...(interrupted ? [interruptedText(interrupted)] : []),
    ...(captureFailure ? [`the last capture failed (${captureFailure})`] : []),
    ...warnings.map(({ code, message }) => `${code}: ${message}`),
  ].map(alert => `warning: ${shown(alert)}`)
  if (records.length === 0) return ['no checkpoints yet', ...alerts]

  const newest = records.slice(-listLimit)
  const hidden = records.length - newest.length
  return [
    `${plural(newest.length, 'checkpoint')} (newest last):`,
    ...newest.flatMap(record => [
      ...(record.prunedBefore ? [`… ${plural(record.prunedBefore, 'checkpoint')} pruned here`] : []),
      row(record),
    ]),
    HOW_TO_RESTORE,
    ...(hidden > 0
      ? [
          `… and ${hidden} older checkpoint(s), from the session's first, #${shortId(records[0]!.id)}; raise listLimit to see them`,
        ]
      : []),
    ...alerts,
  ]
}

function row(record: Checkpoint): string {
  const { id, kind, provider, triggerTool, files, bytes, tree, sessionBoundary, note, prompt, calls } = record
  const fields = [
    `#${shortId(id)} [${kind}] (${provider}) ${turnAndStep(record)}`,
    localTime(record.time),
    triggerTool && `trigger: ${triggerTool}`,
    plural(files, 'file'),
    callText('formatBytes', bytes),
    record.evicted && evictedText(record.evicted),
    tree && `tree ${shortId(tree)}`,
    `session: ${sessionBoundary === undefined ? 'fresh' : 'replayable'}`,
    note && `note: ${note}`,
    prompt && `prompt: "${prompt}"`,
    calls?.length && `then: ${callsText(calls)}`,
  ]
  return shown(fields.filter(Boolean).join(' · '))
}

export async function diff(
  { checkpointer, settings, signal }: Invocation,
  fromTarget: Target,
  toTarget: Target,
): Promise<Outcome> {
  const records = await checkpointer.list(signal)
  const from = resolveTarget(fromTarget, records, checkpointer.session)
  const to = resolveTarget(toTarget, records, checkpointer.session)
  const files = await checkpointer.store.call(
    'diff',
    { from: from.id, to: to.id, options: { detail: 'counts' } },
    { signal },
  )
  const config = configChanges(configAt(from, settings.current), configAt(to, settings.current))
  const cursor = (record: Checkpoint): string => `${record.seq ?? 0} (${turnAndStep(record)})`
  return success(
    `diff #${shortId(from.id)} → #${shortId(to.id)}`,
    ...changedFiles(files),
    ...[from, to].flatMap(({ id, note }) => (note ? [`note on ${shortId(id)}: ${shown(note)}`] : [])),
    ...(config.length > 0 ? section(`config: ${config.length} key(s) changed`, config) : ['config: unchanged']),
    `session: cursor ${cursor(from)} → ${cursor(to)}, ${Math.abs((to.seq ?? 0) - (from.seq ?? 0))} event(s) between`,
  )
}

export function changedFiles({ files, skipped, skippedByBoth }: Diff): string[] {
  const count = (wanted: string): number => files.filter(({ status }) => status === wanted).length
  const heading = `workspace files: ${files.length} changed (${count('added')} added, ${count('removed')} removed)`
  const names = files.map(
    ({ path, status, additions, deletions, summary }) =>
      `${path} (${status}, ${summary ?? `+${additions} -${deletions}`})`,
  )
  const unheld = [...skipped, ...skippedByBoth]
  const uncompared = section(`${unheld.length} path(s) were not compared`, unheld.map(withReason))
  return [...(files.length > 0 ? section(heading, names) : [heading]), ...uncompared]
}

export async function capture({ checkpointer, signal }: Invocation, text: string | undefined): Promise<Outcome> {
  const note = text?.trim() || undefined
  let captured
  try {
    captured = await checkpointer.captureManually(note, signal)
  } catch (error) {
    return failure(`capture failed, so no checkpoint was created (${shown(describeError(error))})`)
  }
  const { id, kind, provider, files, bytes, seq, tree, config = {}, merged, skipped } = captured
  return success(
    merged && note === undefined
      ? `workspace unchanged since the last checkpoint, which already holds this state: #${id}`
      : `captured #${id}`,
    `kind: ${kind} · provider: ${provider} · ${turnAndStep(captured)} · ${plural(files, 'file')}, ${callText('formatBytes', bytes)}`,
    `session cursor: seq ${seq} · workspace tree: ${tree}`,
    `config snapshot: ${Object.keys(config).filter(isConfigKey).length} key(s)`,
    ...(captured.note ? [`note: ${shown(captured.note)}`] : []),
    ...skippedSection(skipped),
    `run "/rewind ${shortId(id)}" to return here`,
  )
}
