// Replaying a long run, against the same run with a model on loopback that answers at once.
import assert from 'node:assert/strict'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../__test__/support/files.ts'
import { createHost } from '../__test__/support/host.ts'
import { retake, run, type Finished, type RunOptions } from '../__test__/support/programs.ts'
import { call } from '../__test__/support/scripted-model.ts'
import { elapsedMs, printTable, takeTurns } from './measure.ts'

const STEPS = 200
const ROUNDS = 3
const content = (step: number): string =>
  Array.from({ length: 40 }, (_, line) => `export const value${line} = ${step * line}\n`).join('')

let steps = STEPS
const host = await createHost(({ toolResults: { length: step } }) => {
  // The model's log of whole requests would grow with the square of the run.
  host.model.requests.length = 0
  if (step === steps - 1) return 'done'
  const file_path = `file${step >> 1}.js`
  return step % 2 === 0 ? call('write', { file_path, content: content(step) }) : call('read', { file_path })
})
const dsh = [...(await host.boot('headless')), 'Write and read back many files.']
const folder = tempDir()
const [cassette, half] = [join(folder, 'whole.cassette.jsonl'), join(folder, 'half.cassette.jsonl')]

function timed(start: (options: RunOptions) => Promise<Finished>): Promise<number> {
  const options = { cwd: tempDir(), env: host.env }
  return elapsedMs(async () => {
    const { code, stdout, stderr } = await start(options)
    assert.deepEqual([code, stdout], [0, 'done\n'], stderr)
  })
}
const under = (verb: string, file: string) => (): Promise<number> =>
  timed(options => retake([verb, file, '--', ...dsh], options))

try {
  await under('record', cassette)()
  const ms = await takeTurns(ROUNDS, {
    live: () => timed(options => run(dsh, options)),
    replay: under('replay', cassette),
  })
  printTable(
    [`${STEPS} steps, whole process`, 'ms', 'Ratio to live', 'Target'],
    [
      ['Live, instant model on loopback', ms.live, 1, ''],
      ['retake replay', ms.replay, ms.replay / ms.live, 'at most 1'],
    ],
  )
  steps = STEPS / 2
  await under('record', half)()
  printTable(
    ['Steps', 'Cassette, kB'],
    [
      [STEPS / 2, statSync(half).size / 1e3],
      [STEPS, statSync(cassette).size / 1e3],
    ],
  )
} finally {
  await host.close()
}
