import { spawnSync, type SpawnSyncOptions } from 'node:child_process'

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2
}

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Median of what each contender returns. They take turns in rotating order, so a busy spell hits all alike. */
export async function takeTurns<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => number | Promise<number>>(contenders).map(([name, measure]) => ({
    name,
    measure,
    samples: [] as number[],
  }))
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const entry = entries[(round + turn) % entries.length]!
      entry.samples.push(await entry.measure())
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples)])) as Record<Name, number>
}

/** The longest that the event loop went without a turn while `work` ran. */
export async function longestStallMs(work: () => Promise<unknown>): Promise<number> {
  let last = performance.now()
  let longest = 0
  const tick = (): void => {
    const now = performance.now()
    longest = Math.max(longest, now - last)
    last = now
  }
  const timer = setInterval(tick, 1)
  try {
    await work()
    tick()
  } finally {
    clearInterval(timer)
  }
  return longest
}

const REPORT_PEAK = `data:text/javascript,process.on('exit',()=>process.getBuiltinModule('fs').writeSync(3,String(process.resourceUsage().maxRSS)))`

/** Peak resident memory of a whole Node process, which must exit with `status`. */
export function peakMegabytes(args: string[], options: SpawnSyncOptions = {}, status = 0): number {
  // A child's peak starts at its parent's size, so a small shell stands between.
  const argv = ['-c', '"$@"; exit $?', 'sh', process.execPath, '--import', REPORT_PEAK, ...args]
  const run = spawnSync('sh', argv, { ...options, stdio: ['ignore', 'ignore', 'inherit', 'pipe'] })
  if (run.status !== status) throw new Error(`node ${args.join(' ')} exited with ${run.status}`)
  return (Number(String(run.output[3])) * 1024) / 1e6
}

export function printTable(columns: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string =>
    typeof value === 'number' ? String(Number(value.toPrecision(3))) : value
  for (const row of [columns, columns.map(() => '---'), ...rows]) console.log(`| ${row.map(cell).join(' | ')} |`)
  console.log()
}
