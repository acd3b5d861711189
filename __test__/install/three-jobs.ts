// One agent run that needs all three jobs, on a host whose headless profile the caller installs the package into.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../support/files.ts'
import { createHost, type Host } from '../support/host.ts'
import { run, tempRepo, type Finished } from '../support/programs.ts'
import { call } from '../support/scripted-model.ts'

const BUG = 'module.exports = (a, b) => a - b\n'
const FIX = 'module.exports = (a, b) => a + b\n'
const TEST = `require('node:test')('adds', () => require('node:assert').equal(require('./add.cjs')(1, 2), 3))\n`

const steps = [
  call('write', { file_path: 'add.test.cjs', content: TEST }),
  call('read', { file_path: 'add.cjs' }),
  call('write', { file_path: 'add.cjs', content: FIX }),
  call('repro_run', { command: ['node', '--test'], repeat: 1 }),
  'fixed',
]

/** `install` gets a `dsh` whose home is empty, and the folder that its headless profile will have. */
export async function doesThreeJobs(install: (dsh: Host['dsh'], profile: string) => Promise<void>): Promise<void> {
  const host = await createHost(({ toolResults }) => steps[toolResults.length])
  try {
    const env = { ...host.env, DSH_HOME: tempDir() }
    const profile = join(env.DSH_HOME, 'profiles', 'headless')
    await install((args, options) => host.dsh(args, { cwd: tempDir(), env: { ...env, ...options?.env } }), profile)

    async function retake(cwd: string, ...args: string[]): Promise<Finished> {
      const finished = await run([join(profile, 'node_modules', '.bin', 'retake'), ...args], { cwd, env })
      assert.equal(finished.code, 0, finished.stdout + finished.stderr)
      return finished
    }
    const agent = [
      join(tempDir(), 'fix.cassette.jsonl'),
      '--',
      ...host.release.command(),
      '--profile',
      'headless',
      'Fix add.',
    ]

    await retake(tempRepo({ 'add.cjs': BUG }), 'record', ...agent)
    assert.match(host.model.requests.at(-1)!.toolResults.at(-1)!, /\bproven\b/i)

    const elsewhere = tempRepo({ 'add.cjs': BUG })
    assert.equal((await retake(elsewhere, 'replay', ...agent)).stdout, 'fixed\n')
    assert.equal(host.model.requests.length, steps.length, 'the replay called the model')
    assert.equal(readFileSync(join(elsewhere, 'add.cjs'), 'utf8'), FIX)

    const [oldest] = JSON.parse((await retake(elsewhere, 'checkpoint', 'list', '--json')).stdout)
    await retake(elsewhere, 'checkpoint', 'restore', oldest.id, '--yes', '--exact')
    assert.equal(readFileSync(join(elsewhere, 'add.cjs'), 'utf8'), BUG)
    assert.ok(!existsSync(join(elsewhere, 'add.test.cjs')))
  } finally {
    await host.close()
  }
}
