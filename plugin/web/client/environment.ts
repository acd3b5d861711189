import { createContext, useContext, useSyncExternalStore } from 'react'
import type { Api } from '../api.js'
import type { SlotProps } from './host.js'
import type { Messages } from './messages/en.js'
import type { Commands } from './commands.js'

interface Environment extends Required<SlotProps> {
  api: Api
  commands: Commands
  t: Messages
  /** Absent in Settings, which belongs to no session. */
  sessionId: string | undefined
}

export const EnvironmentContext = createContext<Environment | undefined>(undefined)

export const useEnvironment = (): Environment => useContext(EnvironmentContext)!

/** The title that the host's sidebar shows. Checkpoints outlive their session, and the command line has none. */
export function useSessionName(sessionId: string | undefined): string {
  const { t, useSessions } = useEnvironment()
  const title = useSessions(({ byId }) => (sessionId === undefined ? undefined : byId[sessionId]?.title))
  if (sessionId === undefined) return t.commandLine
  return title || t.session(sessionId.replace(/^session-/, '').slice(0, 8))
}

export function useCommandState(): ReturnType<Commands['snapshot']> {
  const { commands } = useEnvironment()
  return useSyncExternalStore(commands.subscribe, commands.snapshot)
}
