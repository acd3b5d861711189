// `npm run bench` runs every suite in this folder; `npm run bench -- rewind redact` runs those named.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus, loadavg } from 'node:os'
import { join } from 'node:path'

const SUFFIX = '.bench.ts'
const suites = readdirSync(import.meta.dirname)
  .filter(name => name.endsWith(SUFFIX))
  .map(name => name.slice(0, -SUFFIX.length))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites
const unknown = chosen.filter(name => !suites.includes(name))
if (unknown.length > 0) {
  console.error(`unknown suite ${unknown.join(', ')}; choose from ${suites.join(', ')}`)
  process.exit(1)
}

console.log(
  `${cpus()[0]?.model}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}, Node ${process.version}`,
)
for (const suite of chosen) {
  console.log(`\n## ${suite}\n`)
  // A process each, so that one suite's heap does not weigh on the next.
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, suite + SUFFIX)], { stdio: 'inherit' })
  if (status !== 0) process.exitCode = 1
}
