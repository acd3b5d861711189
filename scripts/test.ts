// `npm test` runs the Rust tests, then the Node tests. `npm test -- FILE…` runs those Node test files alone.
import { spawnSync } from 'node:child_process'
import { CURRENT, RELEASES } from '../__test__/support/releases.ts'
import { root } from './steps.mjs'

const chosen = process.argv.slice(2)
// Fetched now, so that no test's time limit covers a download.
if (chosen.length === 0)
  for (const release of RELEASES) for (const profile of release.profiles) release.command(profile)
// For `runAgent`, which would otherwise take the old host among our dev dependencies.
const env = { ...process.env, RETAKE_DSH: CURRENT.command()[0] }

const passes = (program: string, args: string[]): boolean =>
  spawnSync(program, args, { cwd: root, env, stdio: 'inherit' }).status === 0

const rustPassed = chosen.length > 0 || passes('cargo', ['test', '--locked', '--quiet', '--package', 'retake-core'])
const files = chosen.length > 0 ? chosen : ['__test__/*.test.mjs', '__test__/!(fixtures)/**/*.test.mjs']
const nodePassed = passes(process.execPath, [
  '--test',
  '--test-concurrency=2',
  '--test-reporter=spec',
  '--test-timeout=900000',
  ...files,
])
process.exitCode = rustPassed && nodePassed ? 0 : 1
