// Kills the real host, or it and `retake record` together, while they record over an earlier cassette.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../__test__/support/files.ts'
import { createHost } from '../../__test__/support/host.ts'
import { finished, retake, retakeBin, sealedEnv } from '../../__test__/support/programs.ts'
import { call } from '../../__test__/support/scripted-model.ts'
import { lockOf, repair } from './cassettes.ts'
import { Killer } from './killer.ts'
import { answer, assertNoSurvivors, count, drill, random } from './rig.ts'

const STEPS = 10

let firstRequest = Promise.withResolvers<void>()
/** The agent asks for a step only once it has acted on the reply before it. */
let actedOn = 0
const host = await createHost(({ toolResults: { length } }) => {
  firstRequest.resolve()
  actedOn = length
  return length < STEPS ? call('write', { file_path: `file-${length}`, content: `step ${length}\n` }) : 'done'
})
const file = join(tempDir(), 'run.cassette.jsonl')
const draft = `${file}.partial`
const agent = [file, '--', ...(await host.boot('headless')), 'Write the files.']

async function recordAndKill(killer: Killer): Promise<void> {
  firstRequest = Promise.withResolvers()
  const earlier = existsSync(file) ? readFileSync(file) : undefined
  const child = spawn(process.execPath, [retakeBin, 'record', ...agent], {
    cwd: tempDir(),
    env: { ...sealedEnv, ...host.env },
    detached: true,
  })
  child.stdin.end()
  const ended = finished(child)
  let killed = false
  await killer.during(firstRequest.promise, once(child, 'exit'), () => {
    const pid = random.below(2) === 0 ? -child.pid! : childOf(child.pid!)
    killed = pid !== undefined && process.kill(pid, 'SIGKILL')
  })
  const { code, stderr } = await ended
  await assertNoSurvivors()
  if (killed) killer.countKill()
  else assert.equal(code, 0, stderr)

  await answer(['cassette', 'verify', file])
  const isReplaced = !earlier?.equals(readFileSync(file))
  if (code === 0) assert.ok(isReplaced, 'success was reported, but the cassette is the earlier one')
  if (!isReplaced) {
    const saved = await repair(draft)
    assert.ok(saved, 'nothing could be saved from the draft')
    for (let step = 0; step < actedOn; step++)
      assert.ok(readFileSync(saved, 'utf8').includes(`file-${step}`), `step ${step} is lost`)
    count('acknowledged calls saved from drafts', actedOn)
  }
  if (existsSync(lockOf(file))) await repair(file)
}

function childOf(pid: number): number | undefined {
  const tasks = `/proc/${pid}/task`
  return readdirSync(tasks)
    .map(task => Number.parseInt(readFileSync(join(tasks, task, 'children'), 'utf8')))
    .find(Boolean)
}

await drill('kill -9 while a whole run is recorded', async () => {
  const killer = new Killer(30)
  while (!killer.isDone) await recordAndKill(killer)
  const { code, stdout, stderr } = await retake(['replay', ...agent], { cwd: tempDir(), env: host.env })
  assert.deepEqual([code, stdout], [0, 'done\n'], stderr)
}).finally(host.close)
