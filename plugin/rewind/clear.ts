import { listWorkspaces, type Store } from '../checkpoint/store.js'
import { describeError } from '../core/errors.js'
import { ask, failure, success, type Invocation, type Outcome } from './invocation.js'
import { section, shown } from './text.js'

/** Drops this session's checkpoints, or those of every session and workspace. */
export async function clear(invocation: Invocation, everywhere: boolean): Promise<Outcome> {
  const { checkpointer, elsewhere, settings, signal } = invocation
  const { session } = checkpointer
  await checkpointer.idle(signal)
  const roots = everywhere
    ? await listWorkspaces(settings.current.snapshotDir, { signal })
    : [checkpointer, ...elsewhere].map(({ root }) => root)
  const filter = { sessionId: everywhere ? undefined : session.id }
  const found = await collect(invocation, roots, store => store.call('list', filter, { signal }))
  const count = found.items.length
  if (count === 0) return outcome(['no checkpoints to clear'], found.failures)

  const whose = everywhere ? 'of ALL sessions and workspaces' : 'of this session'
  const old = found.items.filter(({ legacy }) => legacy).length
  const oldNote =
    old > 0 ? [`${old} checkpoint(s) of dsh-checkpoint-rewind are only hidden: their contents stay on disk.`] : []
  const detail = `${count - old} checkpoint(s) will be deleted for good. No file in a workspace is touched.`
  const verdict = await ask(invocation, {
    question: `Delete the checkpoints ${whose}?`,
    approveLabels: ['Delete'],
    lines: [detail, ...oldNote],
  })
  if (!verdict.allowed) return failure(`clear cancelled: ${shown(verdict.reason)}. Nothing was changed.`)
  const asked = new Set(found.items.map(({ id }) => id))
  const spared: string[] = []
  const { items: ids, failures } = await checkpointer.enqueue(() => {
    for (const each of [checkpointer, ...elsewhere]) each.startAfresh()
    return collect(invocation, roots, async store => {
      const cleared = await store.call('clear', filter, { signal })
      for (const { id } of await store.call('list', filter, { signal })) if (asked.has(id)) spared.push(id)
      return cleared
    })
  })
  return outcome([`cleared ${ids.length} checkpoint(s)`, ...oldNote], failures, spared)
}

function outcome(lines: string[], failures: string[], spared: string[] = []): Outcome {
  const shortfalls = [
    ...section(`${spared.length} checkpoint(s) stay, because a running or interrupted restore needs them`, spared),
    ...section(`${failures.length} workspace(s) failed`, failures),
  ]
  return shortfalls.length === 0 ? success(...lines) : failure(...lines, ...shortfalls)
}

/** One workspace that fails does not hold up the others. */
async function collect<T>(
  { checkpointers }: Invocation,
  roots: string[],
  work: (store: Store) => Promise<T[]>,
): Promise<{ items: T[]; failures: string[] }> {
  const batches: T[][] = []
  const failures: string[] = []
  for (const root of roots) {
    const store = checkpointers.stores.openUnshared(root)
    try {
      batches.push(await work(store))
    } catch (error) {
      failures.push(`${root} (${describeError(error)})`)
    } finally {
      await store.close()
    }
  }
  return { items: batches.flat(), failures }
}
