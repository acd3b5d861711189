// The public face of the checkpoint engine.
import { resolve } from 'node:path'
import { codedError } from '../core/errors.js'
import {
  DEFAULTS,
  type Captured,
  type Checkpoint,
  type CheckpointSettings,
  type Diff,
  type Preview,
  type Recovery,
  type Restored,
  type Selection,
} from '../core/wire.js'
import { Store } from './store.js'

interface Abortable {
  signal?: AbortSignal | undefined
}

export interface WorkspaceOptions extends Omit<CheckpointSettings, 'provider' | 'gitBin'> {
  root: string
  /** Where checkpoints are kept. Default: `$DSH_HOME/dsh-checkpoint-rewind`, as for the plugin. */
  storeDir?: string | undefined
}

/** Wherever an id is taken, a unique prefix will do. Calls run in the order in which they were made. */
export interface Workspace {
  /** Takes a checkpoint, complete or not at all. No rule hides the files in `paths`, now or later. */
  capture(options?: { note?: string | undefined; paths?: readonly string[] | undefined } & Abortable): Promise<Captured>
  /** Oldest first. */
  list(options?: Abortable): Promise<Checkpoint[]>
  /** Changes of content, redacted. Against the workspace when `to` is left out. */
  diff(from: string, to?: string, options?: Pick<Selection, 'files'> & Abortable): Promise<Diff>
  /** What `restore` would do. */
  preview(id: string, options?: Selection & Abortable): Promise<Preview>
  /** Takes a guard checkpoint, which undoes it, and puts the files back. It deletes nothing. */
  restore(id: string, options?: Selection & Abortable): Promise<Restored>
  /** Ends a restore that `capture` or `preview` reports as `interrupted`. */
  recover(how: Recovery, options?: Abortable): Promise<Restored>
  /** Waits for running calls. Later ones fail with CLOSED. */
  close(): Promise<void>
}

/** A misspelled `files` must not restore everything. */
function only<Options extends object>(options: Options | undefined, keys: (keyof Options)[]): Partial<Options> {
  if (options === undefined) return {}
  if (typeof options !== 'object' || options === null)
    throw codedError('INVALID_ARGUMENT', 'the options must be an object')
  const unknown = Object.keys(options).find(key => !keys.includes(key as keyof Options))
  if (unknown !== undefined)
    throw codedError('INVALID_ARGUMENT', `unknown option ${unknown}; choose from ${keys.join(', ')}`)
  return options
}

const LIMITS = [...Object.keys(DEFAULTS.checkpoints), 'maxSnapshots', 'maxSnapshotBytes'].filter(
  key => key !== 'provider' && key !== 'gitBin',
) as (keyof WorkspaceOptions)[]

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { root, storeDir, ...limits } = only(options, ['root', 'storeDir', ...LIMITS])
  if (typeof root !== 'string' || root === '')
    throw codedError('INVALID_ARGUMENT', 'openWorkspace needs root, the path of a folder')
  if (storeDir !== undefined && typeof storeDir !== 'string')
    throw codedError('INVALID_ARGUMENT', 'storeDir must be the path of a folder')
  const store = new Store({ root: resolve(root), snapshotDir: storeDir && resolve(storeDir), settings: () => limits })
  await store.call('check', null)
  return {
    async capture(given) {
      const { note, paths, signal } = only(given, ['note', 'paths', 'signal'])
      return store.call('capture', { label: { note }, paths }, { signal })
    },
    list: async given => store.call('list', {}, only(given, ['signal'])),
    async diff(from, to, given) {
      const { files, signal } = only(given, ['files', 'signal'])
      return store.call('diff', { from, to, options: { files } }, { signal })
    },
    async preview(id, given) {
      const { signal, ...selection } = only(given, ['files', 'exact', 'moveNew', 'signal'])
      return store.call('preview', { id, selection }, { signal })
    },
    async restore(id, given) {
      const { signal, ...selection } = only(given, ['files', 'exact', 'moveNew', 'signal'])
      return store.call('restore', { id, selection, options: {} }, { signal })
    },
    recover: async (how, given) => store.call('recover', { how, options: {} }, only(given, ['signal'])),
    close: () => store.close(),
  }
}
