// Starts DSH under `retake`, in a home that holds this package and nothing of the developer's.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cp, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { basename, dirname, join, resolve } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { nativeFile } from '../core/native.js'
import { HEADLESS_BUNDLES, headlessArgs } from '../host/profiles.js'
import { installPlugins, type Plugin } from './plugins.js'

const packageRoot = fileURLToPath(new URL('../..', import.meta.url))
const retakeBin = fileURLToPath(new URL('../bin/retake.js', import.meta.url))

/** The developer's own host, and what a test runner sets, which would change how the agent's commands behave. */
const NOT_INHERITED = /^(?:DSH_|RETAKE_MODE$|NODE_TEST_|VITEST|JEST_|NODE_V8_COVERAGE$|NODE_ENV$|TEST$|FORCE_COLOR$)/

export interface Launch {
  /** The command that stands for `dsh`. */
  host: string[]
  args: string[]
  task: string
  rows: object[]
  plugins: Plugin[]
  workspace: string
  home: string
  env: NodeJS.ProcessEnv | undefined
  signal: AbortSignal | undefined
}

export interface Finished {
  status: number | null
  stdout: string
  stderr: string
}

export async function launch({
  host,
  args,
  task,
  rows,
  plugins,
  workspace,
  home,
  env,
  signal,
}: Launch): Promise<Finished> {
  const profile = join(home, 'profiles', 'headless')
  const bundles = [...HEADLESS_BUNDLES, 'dsh-retake', ...plugins.map(({ name }) => name)]
  await install(join(profile, 'node_modules', 'dsh-retake'))
  await installPlugins(plugins, join(profile, 'node_modules'))
  await writeFile(join(profile, 'package.json'), JSON.stringify({ private: true, dsh: { profile: { bundles } } }))
  await writeFile(join(profile, 'cordis.patch.yml'), JSON.stringify(rows))

  signal?.throwIfAborted()
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name)))
  const child = spawn(process.execPath, [retakeBin, ...args, '--', ...host, ...headlessArgs(task)], {
    cwd: workspace,
    env: { ...inherited, DSH_AGENTS_HOME: join(home, 'agents'), DSH_TELEMETRY_DISABLED: '1', ...env, DSH_HOME: home },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  // The folders can go only once the host has, so an abort waits for the exit too.
  const stop = (): void => void child.kill()
  signal?.addEventListener('abort', stop)
  try {
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    signal?.throwIfAborted()
    return { status: child.exitCode, stdout, stderr }
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

/** A copy, since the host lends its packages only to what really lies in the profile. */
async function install(folder: string): Promise<void> {
  const files = [...['dist', 'package.json', 'cordis.patch.yml'].map(name => join(packageRoot, name)), nativeFile]
  for (const file of files) await cp(file, join(folder, basename(file)), { recursive: true })
}

/** The named command, or else the project's own DSH, or else the one on PATH. */
export function findHost(named: string | readonly string[] | undefined): string[] {
  if (named !== undefined) {
    const [program, ...args] = [named].flat() as [string, ...string[]]
    // The host starts in another folder.
    return [basename(program) === program ? program : resolve(program), ...args]
  }
  const require = createRequire(import.meta.url)
  try {
    const manifest = require.resolve('@deepseek-ai/dsh/package.json', { paths: [process.cwd(), packageRoot] })
    return [process.execPath, join(dirname(manifest), (require(manifest) as { bin: { dsh: string } }).bin.dsh)]
  } catch {
    return ['dsh']
  }
}
