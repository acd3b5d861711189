import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { projectRoot, tempDir } from './files.ts'

export const retakeBin = join(projectRoot, 'dist', 'bin', 'retake.js')

export interface RunOptions {
  cwd?: string
  /** Laid over `sealedEnv`; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv
  input?: string | Uint8Array
}

export interface Finished {
  code: number | null
  stdout: string
  stderr: string
}

// Test runners change their rules when they find themselves in CI, so a test that wants that says so.
const AMBIENT =
  /^(DSH|DEEPSEEK|GIT)_|^(CI|GITHUB_ACTIONS|TF_BUILD|TEAMCITY_VERSION|JENKINS_URL|CODEBUILD_BUILD_ID|NODE_TEST_CONTEXT)$/

/** Our environment, cut off from CI and from the developer's git settings, DSH home and model. */
export const sealedEnv: NodeJS.ProcessEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !AMBIENT.test(name))),
  DSH_HOME: tempDir(),
  DSH_TELEMETRY_DISABLED: '1',
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
}

export function start(
  [program, ...args]: string[],
  { cwd, env, input = '' }: RunOptions = {},
): ChildProcessWithoutNullStreams {
  // dsh exits 0 on SIGTERM, which would hide a timeout.
  const child = spawn(program!, args, { cwd, env: { ...sealedEnv, ...env }, timeout: 600_000, killSignal: 'SIGKILL' })
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(input)
  return child
}

export function finished(child: ChildProcessWithoutNullStreams): Promise<Finished> {
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text: string) => (output[name] += text))
  return new Promise((resolve, reject) =>
    child.once('error', reject).once('close', code => resolve({ code, ...output })),
  )
}

/** Asynchronous, because a scripted model in this process must keep answering. */
export const run = (argv: string[], options?: RunOptions): Promise<Finished> => finished(start(argv, options))

export const retake = (args: string[], options?: RunOptions): Promise<Finished> =>
  run([process.execPath, retakeBin, ...args], options)

export function git(cwd: string, ...args: string[]): string {
  const settings = ['-c', 'init.defaultBranch=main', '-c', 'gc.auto=0']
  return execFileSync('git', [...settings, ...args], {
    cwd,
    env: sealedEnv,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 1 << 30,
  })
}

/** A temporary repository whose one commit holds `files`. */
export function tempRepo(files: Record<string, string | Uint8Array>): string {
  const folder = tempDir(files)
  git(folder, 'init', '-q')
  git(folder, 'add', '-A')
  git(folder, 'commit', '-qm', 'initial', '--allow-empty')
  return folder
}
