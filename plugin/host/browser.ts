// How the host's browser runtime differs between releases. The tab is built from this file too.
import type { TypertSchema } from '@deepseek-ai/dsh-typert-protocol'

export interface HostSessions {
  byId: Record<
    string,
    | {
        title?: string
        cwd?: string
        parentId?: string
        blank?: boolean
        running?: boolean
        retainedBy?: { mainView?: number }
      }
    | undefined
  >
  /** Before 0.2. */
  current?: string | undefined
}

/** The session that the page shows. */
export function openSessionOf({ byId, current }: HostSessions): string | undefined {
  return current ?? Object.keys(byId).find(id => (byId[id]?.retainedBy?.mainView ?? 0) > 0)
}

/** Early hosts read `schema`, and later ones call `create`. */
export function codecOf(typeSymbol: string, schema: TypertSchema) {
  return { mode: 'strict' as const, typeSymbol, schema, create: () => schema }
}

interface Navigation {
  uiWorkspace: { openSession?(id: string): unknown }
  sessions: { open(id: string): unknown }
}

/** Before 0.1.5 the session list did this itself. */
export function showSession(ctx: { get(name: string): unknown }, id: string): void {
  const workspace = ctx.get('uiWorkspace') as Navigation['uiWorkspace'] | undefined
  if (workspace?.openSession) workspace.openSession(id)
  else (ctx.get('sessions') as Navigation['sessions']).open(id)
}
