import { isAbsolute } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-fs'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'

/** Awaits `listener` before the host's file tools change `path`. The stock listener ends the chain, so ours must come first. */
export function beforeFileWrite(
  ctx: Context,
  listener: (event: string, path: string, call: Partial<ToolExecution>) => Promise<void>,
): void {
  const hook =
    (event: string) =>
    async <T>(
      target: { targetKey: string; displayPath: string },
      call: object | undefined,
      next: () => T,
    ): Promise<Awaited<T>> => {
      // The local backend's key is the real path, which is the file that changes when the named one is a link.
      await listener(event, isAbsolute(target.targetKey) ? target.targetKey : target.displayPath, call ?? {})
      return await next()
    }
  ctx.on('fs/write-intent', hook('fs/write-intent'), { prepend: true })
  ctx.on('fs/edit-intent', hook('fs/edit-intent'), { prepend: true })
}
