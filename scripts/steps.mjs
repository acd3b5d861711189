// Helpers for the set-up scripts, which run before the project's own Node exists and so are typed by JSDoc.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/**
 * Runs a program in the project's root, or exits with its status. It prints on stderr, which keeps `npm pack --json` parseable.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] Laid over ours.
 */
export function run(program, args, env) {
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ['ignore', 2, 2],
  })
  if (error) console.error(`cannot start ${program}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

/**
 * Runs `work` unless its outputs exist and it last succeeded on the same inputs.
 * @param {{ stamp: string, inputs: string[], outputs: string[], settings?: string }} step Paths from the root.
 * @param {() => void | Promise<void>} work
 */
export async function whenStale({ stamp, inputs, outputs, settings = '' }, work) {
  const hash = createHash('sha256').update(settings)
  for (const file of inputs.flatMap(filesUnder)) hash.update(`${file}\0`).update(readFileSync(join(root, file)))
  const digest = hash.digest('hex')
  const stampFile = join(root, stamp)
  const isBuilt = [stamp, ...outputs].every(path => existsSync(join(root, path)))
  if (isBuilt && readFileSync(stampFile, 'utf8') === digest) return
  rmSync(stampFile, { force: true })
  await work()
  mkdirSync(dirname(stampFile), { recursive: true })
  writeFileSync(stampFile, digest)
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path]
  return readdirSync(join(root, path))
    .sort()
    .flatMap(name => filesUnder(join(path, name)))
}
