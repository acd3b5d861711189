// The public face of the checkpoint engine.
import { resolve } from 'node:path'
import { codedError } from '../core/errors.js'
import { openStore } from './store.js'
import type { Abortable, Captured, CheckpointRecord, Diff, Limits, Preview, Restored, Selection } from './types.js'

export interface WorkspaceOptions extends Limits {
  root: string
  /** Where checkpoints are kept. Default: `$DSH_HOME/dsh-checkpoint-rewind`, as for the plugin. */
  storeDir?: string | undefined
}

/** Wherever an id is taken, a unique prefix will do. Calls run in the order in which they were made. */
export interface Workspace {
  /** Takes a checkpoint, complete or not at all. No rule hides the files in `paths`, now or later. */
  capture(options?: { note?: string | undefined; paths?: readonly string[] | undefined } & Abortable): Promise<Captured>
  /** Oldest first. */
  list(options?: Abortable): Promise<CheckpointRecord[]>
  /** Changes of content, redacted. Against the workspace when `to` is left out. */
  diff(from: string, to?: string, options?: Pick<Selection, 'files'> & Abortable): Promise<Diff>
  /** What `restore` would do. */
  preview(id: string, options?: Selection & Abortable): Promise<Preview>
  /** Takes a guard checkpoint, which undoes it, and puts the files back. It deletes nothing. */
  restore(id: string, options?: Selection & Abortable): Promise<Restored>
  /** Ends a restore that `capture` or `preview` reports as `interrupted`. */
  recover(how: 'finish' | 'undo', options?: Abortable): Promise<Restored>
  /** Waits for running calls. Later ones fail with CLOSED. */
  close(): Promise<void>
}

/** A misspelled `files` must not restore everything. */
function only<Options extends object>(options: Options | undefined, keys: (keyof Options)[]): Options | undefined {
  if (options === undefined) return undefined
  if (typeof options !== 'object' || options === null)
    throw codedError('INVALID_ARGUMENT', 'the options must be an object')
  const unknown = Object.keys(options).find(key => !keys.includes(key as keyof Options))
  if (unknown !== undefined)
    throw codedError('INVALID_ARGUMENT', `unknown option ${unknown}; choose from ${keys.join(', ')}`)
  return options
}

const LIMITS = [
  'excludeGlobs',
  'keepIgnoredFiles',
  'verifyByHash',
  'maxFileBytes',
  'maxFiles',
  'maxTotalBytes',
  'maxSnapshots',
  'maxSnapshotBytes',
] as const

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { root, storeDir, ...limits } = only(options, ['root', 'storeDir', ...LIMITS]) ?? {}
  if (typeof root !== 'string' || root === '')
    throw codedError('INVALID_ARGUMENT', 'openWorkspace needs root, the path of a folder')
  if (storeDir !== undefined && typeof storeDir !== 'string')
    throw codedError('INVALID_ARGUMENT', 'storeDir must be the path of a folder')
  const store = openStore({ root: resolve(root), snapshotDir: storeDir && resolve(storeDir), settings: () => limits })
  await store.check()
  return {
    capture: async given => store.capture(only(given, ['note', 'paths', 'signal'])),
    list: async given => store.list(only(given, ['signal'])),
    diff: async (from, to, given) => store.diff(from, to, only(given, ['files', 'signal'])),
    preview: async (id, given) => store.preview(id, only(given, ['files', 'exact', 'signal'])),
    restore: async (id, given) => store.restore(id, only(given, ['files', 'exact', 'signal'])),
    recover: async (how, given) => store.recover(how, only(given, ['signal'])),
    close: () => store.close(),
  }
}
