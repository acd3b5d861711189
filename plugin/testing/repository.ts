// Makes a fixture a git repository that is the same on every machine.
import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { promisify } from 'node:util'
import { codedError, describeError } from '../core/errors.js'

const DATE = '2020-01-01T00:00:00Z'

/** Laid over an environment, it keeps out the developer's git settings, and the repository of a hook that runs the tests. */
export function withoutGitSettings(): NodeJS.ProcessEnv {
  const inherited = Object.keys(process.env).filter(name => name.startsWith('GIT_') && name !== 'GIT_EXEC_PATH')
  return {
    ...Object.fromEntries(inherited.map(name => [name, undefined])),
    GIT_CONFIG_GLOBAL: process.platform === 'win32' ? 'NUL' : devNull,
    GIT_CONFIG_NOSYSTEM: '1',
  }
}

/** One commit on `main` with all that is not ignored, and an identity with which the agent can commit too. */
export async function commitAll(cwd: string, signal: AbortSignal | undefined): Promise<void> {
  const env = { ...process.env, ...withoutGitSettings(), GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE }
  for (const args of [
    ['init', '--quiet', '--initial-branch=main', '--template='],
    ['config', 'user.name', 'Test'],
    ['config', 'user.email', 'test@example.invalid'],
    // Git reads a default file of patterns in the home folder even with no settings.
    ['config', 'core.excludesFile', ''],
    ['add', '--all'],
    ['commit', '--quiet', '--allow-empty', '--message=Add the fixture'],
  ]) {
    try {
      await promisify(execFile)('git', args, { cwd, env, signal })
    } catch (error) {
      signal?.throwIfAborted()
      throw codedError('SPAWN_FAILED', `cannot make the fixture a git repository: ${describeError(error)}`)
    }
  }
}
