// The checkpoint engine with a method for each operation, including those that the library does not export.
import { Store } from '../../dist/checkpoint/store.js'

export { listWorkspaces } from '../../dist/checkpoint/store.js'

export function openStore(options) {
  const store = new Store(options)
  const call = async (name, request, signal) => (await store.call(name, request, { signal })) ?? undefined
  return {
    call,
    capture: ({ signal, paths, liveSessions, ...label } = {}) =>
      call('capture', { label, paths, liveSessions }, signal),
    include: (id, paths) => call('include', { id, paths }),
    update: (id, fields) => call('update', { id, fields }),
    settle: id => call('settle', { id }),
    list: ({ sessionId, signal } = {}) => call('list', { sessionId }, signal),
    find: (id, { sessionId } = {}) => call('find', { id, sessionId }),
    preview: (id, { signal, ...selection } = {}) => call('preview', { id, selection }, signal),
    restore: (id, { files, exact, signal, ...options } = {}) =>
      call('restore', { id, selection: { files, exact }, options }, signal),
    recover: (how, options = {}) => call('recover', { how, options }),
    diff: (from, to, { signal, ...options } = {}) => call('diff', { from, to, options }, signal),
    totals: pairs => call('totals', pairs),
    prune: ({ liveSessions = [], thorough = true } = {}) => call('prune', { liveSessions, thorough }),
    clear: ({ sessionId } = {}) => call('clear', { sessionId }),
    status: () => call('status', null),
    otherRootFor: folder => call('otherRootFor', folder),
    pin: id => store.pin(id),
    close: () => store.close(),
  }
}

/** Records `work` as one tool call of an agent's turn. */
export async function agentStep(store, work) {
  const { id } = await store.capture({ sessionId: 'agent', kind: 'mutation', turn: 1, calls: [{ name: 'bash' }] })
  work()
  await store.settle(id)
}
