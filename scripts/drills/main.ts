// `npm run drills [-- NAME…]` runs the fault drills, on Linux. DRILL_SEED picks other edits and delays; DRILL_SCALE=0.1 runs a tenth.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus, release } from 'node:os'
import { join } from 'node:path'

const SUFFIX = '.drill.ts'
/** In a mount namespace of its own, any user can make a small disk, and it vanishes with the drill. */
const wrappers: Record<string, string[]> = { 'full-disk': ['unshare', '--map-root-user', '--mount'] }

const drills = readdirSync(import.meta.dirname)
  .filter(name => name.endsWith(SUFFIX))
  .map(name => name.slice(0, -SUFFIX.length))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : drills
const unknown = chosen.filter(name => !drills.includes(name))
if (unknown.length > 0) {
  console.error(`unknown drill ${unknown.join(', ')}; choose from ${drills.join(', ')}`)
  process.exit(1)
}

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Linux ${release()}, Node ${process.version}\n`)
const failed = chosen.filter(name => {
  const [program, ...args] = [...(wrappers[name] ?? []), process.execPath, join(import.meta.dirname, name + SUFFIX)]
  const { status, error } = spawnSync(program!, args, { stdio: 'inherit' })
  if (error) console.error(`cannot start ${program}: ${error.message}`)
  return status !== 0
})
console.log(
  `\n${chosen.length - failed.length} passed, ${failed.length} failed${failed.map(name => `\n  ${name}`).join('')}`,
)
process.exitCode = failed.length > 0 ? 1 : 0
