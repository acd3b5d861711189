// Recording subagent calls in another process, and getting back what a crash or a full disk left of them.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { projectRoot, tempDir } from '../../__test__/support/files.ts'
import { retake, run } from '../../__test__/support/programs.ts'
import { answer, count } from './rig.ts'

export const caller = join(import.meta.dirname, 'caller.ts')
export const callerImports = [join(projectRoot, '__test__', 'subagent-cassette', 'rig.mjs')]

export const lockOf = (file: string): string => `${file}.writer.lock`

/** The documented way back: one `retake cassette repair`. Gives the repaired copy, unless not even a header had been written. */
export async function repair(file: string): Promise<string | undefined> {
  const copy = join(tempDir(), 'repaired.cassette.jsonl')
  const { stdout, stderr } = await retake(['cassette', 'repair', file, '--out', copy])
  assert.ok(!existsSync(lockOf(file)), `repair left the lock: ${stdout}${stderr}`)
  if (!existsSync(copy)) return undefined
  await answer(['cassette', 'verify', copy])
  return copy
}

/** `printed` is what the caller printed: the calls whose results it was given. */
export async function assertCallsSurvive(file: string, printed: string): Promise<void> {
  const acknowledged = printed.split('\n').filter(Boolean)
  const copy = await repair(file)
  if (acknowledged.length === 0) return
  assert.ok(copy, 'calls were acknowledged, but repair saved nothing')
  const { code, stderr } = await run([process.execPath, caller, 'replay', copy, ...acknowledged])
  assert.equal(code, 0, stderr)
  count('acknowledged calls replayed', acknowledged.length)
}
