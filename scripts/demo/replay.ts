import assert from 'node:assert/strict'
import { join } from 'node:path'
import { tempDir } from '../../__test__/support/files.ts'
import type { Host } from '../../__test__/support/host.ts'
import { retake, type Finished } from '../../__test__/support/programs.ts'
import { demoHost } from './host.ts'
import { bash, fixTotal, inOrder, read, regressionTest, shop, type Say } from './sample.ts'

const project = { ...shop, 'total.test.js': regressionTest }
const runTests = bash('node --test', 'Run the tests')
const modelCalls = ({ model }: Host): number => model.requests.length + model.titleRequests.length

export async function showReplay(say: Say): Promise<void> {
  const cassette = join(tempDir(), 'fix.cassette.jsonl')
  const [live, offline] = [
    await demoHost(inOrder(runTests, ...fixTotal, runTests, 'Fixed.')),
    await demoHost(() => undefined),
  ]
  const run = async (verb: string, cwd: string, host: Host, more?: NodeJS.ProcessEnv): Promise<Finished> =>
    retake([verb, cassette, '--', ...(await host.boot('headless')), 'Fix the failing test.'], {
      cwd,
      env: { ...host.env, ...more },
    })
  try {
    const first = tempDir(project)
    const recorded = await run('record', first, live)
    assert.equal(recorded.code, 0, recorded.stderr)
    const results = live.model.requests.at(-1)!.toolResults
    assert.match(results[0]!, /fail 1/)
    assert.match(results.at(-1)!, /pass 1/)
    say(
      `Recorded: the agent ran node --test (1 failed), edited total.js and ran it again (1 passed), in ${modelCalls(live)} model calls.`,
    )

    const keyless = { DEEPSEEK_API_KEY: undefined }
    const second = tempDir(project)
    const replayed = await run('replay', second, offline, keyless)
    assert.equal(replayed.code, 0, replayed.stderr)
    assert.deepEqual(
      [replayed.stdout, read(second, 'total.js'), modelCalls(offline)],
      [recorded.stdout, read(first, 'total.js'), 0],
    )
    say(
      `Replayed strictly in another folder with no key: the same edit, ${modelCalls(offline)} model calls made, ${modelCalls(live)} saved.`,
    )

    const drifted = await run(
      'replay',
      tempDir({ ...project, 'total.js': 'export const total = () => 0\n' }),
      offline,
      keyless,
    )
    assert.equal(drifted.code, 2, drifted.stderr)
    say(`Replayed on different code: it fails with exit ${drifted.code}, as it should.`)
  } finally {
    await Promise.all([live.close(), offline.close()])
  }
}
