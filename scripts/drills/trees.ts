// Workspaces to do harm to, and their contents as plain data.
import assert from 'node:assert/strict'
import { createHash, randomBytes } from 'node:crypto'
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import type { Workspace } from '../../plugin/checkpoint/workspace.ts'
import { answer, count, random } from './rig.ts'

const library: typeof import('../../plugin/index.ts') = await import(
  new URL('../../dist/index.js', import.meta.url).href
)

/** Each path's kind, mode and hash. */
export type Contents = Record<string, string>

export function contents(root: string): Contents {
  const describe = (path: string): string => {
    const stat = lstatSync(path)
    if (stat.isSymbolicLink()) return `link ${readlinkSync(path)}`
    return `${stat.mode.toString(8)} ${stat.isFile() ? createHash('sha1').update(readFileSync(path)).digest('hex') : 'folder'}`
  }
  return Object.fromEntries(
    readdirSync(root, { recursive: true, encoding: 'utf8' }).map(path => [path, describe(join(root, path))]),
  )
}

/** Writes, links or deletes that many of 400 paths. One in 50 is large enough to be stored in chunks. */
export function edit(root: string, edits: number, largeBytes = 3 << 20): void {
  for (let done = 0; done < edits; done++) {
    const number = random.below(400)
    const path = join(root, `part ${number % 7}`, `深${number % 3}`, `file-${number}`)
    mkdirSync(dirname(path), { recursive: true })
    rmSync(path, { force: true })
    if (random.below(10) === 0) continue
    if (number % 40 === 1) {
      symlinkSync(`missing-${random.below(1000)}`, path)
    } else {
      writeFileSync(path, randomBytes(number % 50 === 0 ? largeBytes : random.below(8000)))
      chmodSync(path, random.pick([0o644, 0o755, 0o600]))
    }
  }
}

/** So that no checkpoint is pruned unless a drill asks for it. */
export const KEEP_ALL = ['--max-snapshots', '100000', '--max-snapshot-bytes', `${2 ** 40}`]

export interface Place {
  root: string
  storeDir: string
}

export const at = ({ root, storeDir }: Place): string[] => ['--workspace', root, '--store', storeDir]
export const checkpoint = <Answer>(place: Place, ...args: string[]): Promise<Answer> =>
  answer(['checkpoint', ...args, ...at(place), ...KEEP_ALL])

export async function withWorkspace<Result>(
  place: Place,
  work: (workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = await library.openWorkspace({ ...place, maxSnapshots: 100_000, maxSnapshotBytes: 2 ** 40 })
  return work(workspace).finally(() => workspace.close())
}

export const capture = (place: Place, note: string): Promise<string> =>
  withWorkspace(place, async workspace => (await workspace.capture({ note })).id)

export async function assertRestores(place: Place, id: string, expected: Contents): Promise<void> {
  await withWorkspace(place, workspace => workspace.restore(id, { exact: true }))
  assert.deepEqual(contents(place.root), expected, `checkpoint ${id} does not hold what was captured`)
  count('checkpoints restored and compared')
}

export async function assertVerifies(place: Place): Promise<void> {
  if (existsSync(place.storeDir)) await checkpoint(place, 'verify')
}
