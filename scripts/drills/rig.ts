// What the drills share: the real command, a tally of what happened, and a look for surviving processes.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { tempDir } from '../../__test__/support/files.ts'
import { retake, sealedEnv, type Finished, type RunOptions } from '../../__test__/support/programs.ts'
import { seeded } from '../../__test__/support/random.ts'

export const random = seeded(Number(process.env.DRILL_SEED ?? 1))
export const scaled = (count: number): number => Math.ceil(count * Number(process.env.DRILL_SCALE ?? 1))

// Everything that this drill starts inherits the mark, however far it strays from its parent.
const mark = (sealedEnv.RETAKE_DRILL = randomUUID())
// A killed program cannot remove its temporary files.
sealedEnv.TMPDIR = tempDir()

export function succeeded<Answer>({ code, stdout, stderr }: Finished): Answer {
  assert.equal(code, 0, stdout + stderr)
  return JSON.parse(stdout)
}

/** What `retake JOB COMMAND --json …` prints. It must exit 0. */
export async function answer<Answer>([job, command, ...rest]: string[], options?: RunOptions): Promise<Answer> {
  return succeeded(await retake([job!, command!, '--json', ...rest], options))
}

function survivors(): number[] {
  const isMarked = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'latin1').includes(`RETAKE_DRILL=${mark}`)
    } catch {
      return false
    }
  }
  return readdirSync('/proc')
    .filter(name => /^\d+$/.test(name) && isMarked(name))
    .map(Number)
}

export async function assertNoSurvivors(patienceMs = 10_000): Promise<void> {
  for (const deadline = Date.now() + patienceMs; survivors().length > 0 && Date.now() < deadline;) await sleep(20)
  const left = survivors()
  const commands = left.map(pid => readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' '))
  for (const pid of left) process.kill(pid, 'SIGKILL')
  assert.deepEqual(commands, [], 'these processes were left running')
}

const counts = new Map<string, number>()
export const count = (what: string, by = 1): void => void counts.set(what, counted(what) + by)
export const counted = (what: string): number => counts.get(what) ?? 0

/** Runs a drill, which throws at the first broken promise, and prints what it counted. */
export async function drill(title: string, work: () => Promise<void>): Promise<void> {
  const started = Date.now()
  counts.clear()
  const failures: unknown[] = []
  await work().catch(failure => failures.push(failure))
  await assertNoSurvivors().catch(failure => failures.push(failure))
  const figures = [...counts].map(([what, times]) => `${times} ${what}`).join(', ')
  console.log(
    `${failures.length > 0 ? 'FAILED' : 'ok'} ${title} (${Math.round((Date.now() - started) / 1000)} s): ${figures}`,
  )
  for (const failure of failures) console.error(failure)
  if (failures.length > 0) process.exitCode = 1
}
