// The commands that only read or add checkpoints: list, diff and capture.
import type { Checkpoint, Diff } from '../core/wire.js'
import { describeError } from '../core/errors.js'
import { callText } from '../core/call.js'
import { configAt, configChanges, isConfigKey } from './config.js'
import type { Target } from './grammar.js'
import { failure, spelled, success, type Invocation, type Outcome } from './invocation.js'
import { viewpointOf } from './position.js'
import { resolveTarget } from './targets.js'
import { isSurprise, turnAndStep, plural, section, shortId, shown, withReason } from './text.js'
import type { Checkpointer } from './checkpointer.js'

export async function list(invocation: Invocation): Promise<Outcome> {
  const { checkpointer, elsewhere, say } = invocation
  const lines = await listOf(invocation, checkpointer)
  if (elsewhere.length === 0) return success(...lines, spelled(invocation, say.howToRestore))
  const parts = [`in ${shown(checkpointer.root)}: ${lines.join('\n')}`]
  for (const other of elsewhere) {
    const otherLines = await listOf(invocation, other).catch((error: unknown) => [shown(describeError(error))])
    parts.push(`in ${shown(other.root)}: ${otherLines.join('\n')}`)
  }
  return success(...parts, spelled(invocation, say.howToRestore))
}

async function listOf({ settings, reader, signal }: Invocation, checkpointer: Checkpointer): Promise<string[]> {
  const { store, session, problems } = checkpointer
  const log = { viewpoint: viewpointOf(session), steps: settings.current.listLimit }
  const text = await checkpointer.enqueue(() => store.call('briefLog', { log, reader }, { signal }))
  const { interrupted, warnings } = await store.call('status', null, { signal })
  const alerts = [
    ...(interrupted ? [callText('describeInterrupted', [interrupted, reader])] : []),
    ...(problems.captureFailure ? [`the last capture failed (${problems.captureFailure})`] : []),
    ...warnings.map(({ code, message }) => `${code}: ${message}`),
  ]
  return [text, ...alerts.map(alert => `warning: ${shown(alert)}`)]
}

export async function diff(invocation: Invocation, fromTarget: Target, toTarget: Target): Promise<Outcome> {
  const { checkpointer, settings, signal } = invocation
  const from = await resolveTarget(invocation, fromTarget)
  const to = await resolveTarget(invocation, toTarget)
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

export async function capture(invocation: Invocation, text: string | undefined): Promise<Outcome> {
  const { checkpointer, signal } = invocation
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
    ...section(
      `${skipped.length} path(s) are not in the checkpoint`,
      skipped.toSorted((a, b) => Number(isSurprise(b)) - Number(isSurprise(a))).map(withReason),
    ),
    spelled(invocation, `run "/rewind ${shortId(id)}" to return here`),
  )
}
