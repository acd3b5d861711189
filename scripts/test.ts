// `npm test` runs the Rust tests, then the Node tests. `npm test -- FILE…` runs those Node test files alone.
import { spawnSync } from 'node:child_process'
import { root } from './steps.mjs'

const passes = (program: string, args: string[]): boolean => spawnSync(program, args, { cwd: root, stdio: 'inherit' }).status === 0

const chosen = process.argv.slice(2)
const rustPassed = chosen.length > 0 || passes('cargo', ['test', '--locked', '--quiet'])
const files = chosen.length > 0 ? chosen : ['__test__/*.test.mjs', '__test__/!(fixtures)/**/*.test.mjs']
const nodePassed = passes(process.execPath, ['--test', '--test-concurrency=2', '--test-reporter=spec', '--test-timeout=900000', ...files])
process.exitCode = rustPassed && nodePassed ? 0 : 1
