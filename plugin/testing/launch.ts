// Starts the project's own DSH under `retake`, in a home that holds this package and nothing of the developer's.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, symlink, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { codedError } from '../core/errors.js'

const packageRoot = fileURLToPath(new URL('../..', import.meta.url))
const retakeBin = fileURLToPath(new URL('../bin/retake.js', import.meta.url))

/** The developer's own host, and what a test runner sets, which would change how the agent's commands behave. */
const NOT_INHERITED = /^(?:DSH_|NODE_TEST_|VITEST|JEST_|NODE_V8_COVERAGE$|NODE_ENV$|TEST$|FORCE_COLOR$)/

export interface Launch {
  args: string[]
  task: string
  rows: object[]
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

export async function launch({ args, task, rows, workspace, home, env, signal }: Launch): Promise<Finished> {
  const profile = join(home, 'profiles', 'headless')
  const bundles = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless', 'dsh-retake']
  await mkdir(join(profile, 'node_modules'), { recursive: true })
  await symlink(packageRoot, join(profile, 'node_modules', 'dsh-retake'), 'junction')
  await writeFile(join(profile, 'package.json'), JSON.stringify({ private: true, dsh: { profile: { bundles } } }))
  await writeFile(join(profile, 'cordis.patch.yml'), JSON.stringify(rows))

  signal?.throwIfAborted()
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name)))
  // The launcher and the profile each take one "--".
  const words = task.startsWith('-') ? ['--', '--', task] : [task]
  const child = spawn(process.execPath, [retakeBin, ...args, '--', process.execPath, findHost(), '--profile', 'headless', ...words], {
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

function findHost(): string {
  const require = createRequire(import.meta.url)
  try {
    const manifest = require.resolve('@deepseek-ai/dsh/package.json', { paths: [process.cwd(), packageRoot] })
    return join(dirname(manifest), (require(manifest) as { bin: { dsh: string } }).bin.dsh)
  } catch (cause) {
    throw codedError('CASSETTE_NO_HOST', 'dsh-retake/testing needs the host: add @deepseek-ai/dsh to devDependencies', { cause })
  }
}
