// The session's sandbox policy, for commands that the core starts. The host confines nothing by itself.
import { tmpdir } from 'node:os'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-sandbox-policy'
import type { Session } from '@deepseek-ai/dsh-session'
import type { Confiner } from '../../binding.js'
import { codedError, describeError } from '../core/errors.js'
import { native } from '../core/native.js'
import { isWithin } from '../core/paths.js'

/** Stands for the command, so that one wrapper serves every command in a folder. */
const PLACEHOLDER = 'retake-command'

/** The policy of a session that may write. Throws `SANDBOX_READ_ONLY` or `SANDBOX_UNAVAILABLE` otherwise. */
export function writablePolicy(
  ctx: Context,
  session: Session | undefined,
): ReturnType<Context['sandboxPolicy']['resolve']> {
  const policy = ctx.get('sandboxPolicy')?.resolve(session ? { session } : {})
  if (!policy) throw unavailable('this host has no sandbox policy')
  if (policy.mode === 'read-only') {
    throw codedError(
      'SANDBOX_READ_ONLY',
      'this session is read-only, and this needs to write; ask the user to switch to workspace-write',
    )
  }
  return policy
}

/**
 * What confines each scratch folder's commands to that folder, or `undefined` under `danger-full-access`.
 * It refuses before anything is written if the session is read-only or the host has no working sandbox.
 */
export async function sessionConfiner(ctx: Context, session: Session | undefined): Promise<Confiner | undefined> {
  const policy = writablePolicy(ctx, session)
  const { mode } = policy
  // Given this mode, the host would build a read-only sandbox.
  if (mode === 'danger-full-access') return undefined

  const describe = async (workspaceRoot: string): Promise<string> => {
    const sandbox = ctx.get('sandbox')
    if (!sandbox) throw new Error('this host has no sandbox')
    // From 0.2 the host answers with a promise.
    const { argv, ...rules } = await sandbox.confine([PLACEHOLDER], { ...policy, mode, workspaceRoot })
    if (argv.length < 2 || argv.at(-1) !== PLACEHOLDER) throw new Error("the host's sandbox does not wrap an argv")
    return JSON.stringify({ ...rules, prefix: argv.slice(0, -1) })
  }
  await describe(policy.workspaceRoot).catch((cause: unknown) => {
    throw unavailable(describeError(cause))
  })

  const confiner: Confiner = new native.Confiner(root => {
    describe(root).then(
      sandbox => confiner.grant(sandbox),
      (cause: unknown) => confiner.refuse(unavailable(describeError(cause)).message),
    )
  })
  return confiner
}

function unavailable(cause: string): Error {
  return codedError(
    'SANDBOX_UNAVAILABLE',
    `commands cannot be confined here, so none was run (${cause}); ask the user to set up a sandbox`,
    { cause },
  )
}

/** Whether the sandbox lets a session's tools write in `folder`. A call may ask the user for more. */
export function mayWriteIn(ctx: Context, session: Session, folder: string, callArguments?: unknown): boolean {
  const policy = ctx.get('sandboxPolicy')?.resolve({ session })
  if (!policy || policy.mode === 'danger-full-access') return true
  if ((callArguments as { sandbox_permissions?: unknown } | null | undefined)?.sandbox_permissions) return true
  return [policy.workspaceRoot, tmpdir(), '/tmp'].some(root => isWithin(root, folder))
}
