// Format 1 cassettes. The baseline is a Node script that only parses each line, since 0.2.0 is not on npm.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import SubagentRuntime, {
  type SubagentProvider,
  type SubagentResult,
  type SubagentStartRequest,
} from '@deepseek-ai/dsh-subagent'
import { fixtures, projectRoot, tempDir } from '../__test__/support/files.ts'
import { retakeBin } from '../__test__/support/programs.ts'
import { installCassette, loadCassette } from '../dist/subagent-cassette/index.js'
import { elapsedMs, longestStallMs, median, peakMegabytes, printTable, takeTurns } from './measure.ts'

const BASELINE = `for (const line of require('node:fs').readFileSync(process.argv[1], 'utf8').split('\\n')) if (line) JSON.parse(line)`
const folder = tempDir()
const node = (...args: string[]): Buffer => execFileSync(process.execPath, args, { maxBuffer: 1 << 30 })
const timed =
  (...args: string[]) =>
  (): Promise<number> =>
    elapsedMs(() => node(...args))

function makeCassette(name: string, interactions: number, bytes: number): string {
  const file = join(folder, name)
  node(join(fixtures, 'cassette', 'make-cassette.mjs'), String(interactions), String(bytes), file)
  return file
}

async function runtime(): Promise<Context> {
  const ctx = new Context()
  await ctx.plugin(SubagentRuntime)
  return ctx
}

async function repeated(rounds: number, measure: () => Promise<number>): Promise<number> {
  const samples: number[] = []
  while (samples.length < rounds) samples.push(await measure())
  return median(samples)
}

async function installStallMs(file: string): Promise<number> {
  const ctx = await runtime()
  return longestStallMs(() => installCassette(ctx, { mode: 'replay', file }))
}

/** From the call to its result, which comes only once the record is written. The upstream answers at once. */
async function recordingMs(result: SubagentResult, file: string, rounds: number): Promise<number> {
  const ctx = await runtime()
  const start = async () => ({
    id: 'run',
    localAgent: undefined,
    result: Promise.resolve(result),
    dispose: async () => {},
  })
  const capabilities = { outputSchema: true, depthLimit: true, toolFilter: true, persona: true }
  ctx.subagents.registerProvider({
    name: 'spawn',
    capabilities,
    inheritsParentContext: false,
    start,
  } as unknown as SubagentProvider)
  const handle = await installCassette(ctx, { mode: 'record', file })
  const parent = { id: 'root', options: {}, session: { header: {} } }
  const request = { prompt: [], parent, signal: new AbortController().signal } as unknown as SubagentStartRequest
  const ms = await repeated(rounds, () =>
    elapsedMs(async () => (await ctx.subagents.start('cassette', request)).result),
  )
  await handle.dispose()
  return ms
}

/** Recording and loading one result of tool results inside one another. */
async function nestedMs(depth: number): Promise<number> {
  let block: object = { type: 'text', text: 'innermost' }
  for (let level = 0; level < depth; level++) block = { type: 'tool-result', toolCallId: 'call', content: [block] }
  const file = join(folder, `nested-${depth}`)
  const recorded = await recordingMs({ output: [block], stopReason: 'completed' } as SubagentResult, file, 5)
  return recorded + (await elapsedMs(() => loadCassette(file))) / 5
}

const [file, tenfold] = [makeCassette('50mb', 5000, 9000), makeCassette('500mb', 50_000, 9000)]
const { outcome } = (await loadCassette(makeCassette('1mb', 1, 1_000_000))).interactions[0]!
if (outcome.kind !== 'result') throw new Error('the generator wrote no result')

const verify = [retakeBin, 'cassette', 'verify']
const ms = await takeTurns(9, {
  baseline: timed('-e', BASELINE, file),
  verify: timed(...verify, file),
  verifyJson: timed(...verify, file, '--json'),
  oldBin: timed(join(projectRoot, 'dist', 'subagent-cassette', 'cli.js'), 'verify', file),
  diff: timed(retakeBin, 'cassette', 'diff', file, file),
  diffJson: timed(retakeBin, 'cassette', 'diff', file, file, '--json'),
})
const tenfoldMs = await repeated(3, timed(...verify, tenfold))

printTable(
  ['Whole process, 50 MB', 'ms', '× baseline', 'Target'],
  [
    ['baseline', ms.baseline, 1, ''],
    ['retake cassette verify', ms.verify, ms.verify / ms.baseline, '≤ 0.5'],
    ['dsh-cassette verify', ms.oldBin, ms.oldBin / ms.baseline, '≤ 0.5'],
    ['verify --json', ms.verifyJson, ms.verifyJson / ms.baseline, ''],
    ['diff', ms.diff, ms.diff / ms.baseline, '≤ 1'],
    ['diff --json', ms.diffJson, ms.diffJson / ms.baseline, '≤ 1'],
  ],
)
printTable(
  ['Measure', 'Figure', 'Target'],
  [
    ['verify, 50 MB: peak MB', peakMegabytes([...verify, file]), '< 120'],
    ['verify, 500 MB: peak MB', peakMegabytes([...verify, tenfold]), 'little more'],
    ['verify, 500 MB: × the time for 50 MB', tenfoldMs / ms.verify, '≤ 10'],
    ['installing a replay of 50 MB: longest stall, ms', await repeated(5, () => installStallMs(file)), '< 20'],
    ['recording a 1 MB result: ms', await recordingMs(outcome.result, join(folder, 'recorded'), 21), '< 15'],
    [
      'recording and loading 20,000 nested results: × the time for 5,000',
      (await nestedMs(20_000)) / (await nestedMs(5000)),
      '< 8',
    ],
  ],
)
