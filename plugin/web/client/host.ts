// The parts of the host's browser runtime that we use. Their typings need packages that are not published with it.
import type { RemoteResult, TypertRemoteContribution } from '@deepseek-ai/dsh-typert-protocol'
import type { ComponentType } from 'react'
import type { HostSessions } from '../../host/browser.js'
import type { Method, SERVICE } from '../api.js'

/** What the host gives the component in a slot. */
export interface SlotProps {
  useSessions?: <T>(select: (sessions: HostSessions) => T) => T
}

/** What it adds in the slots of a conversation. */
export interface SessionProps extends SlotProps {
  sessionId: string
}

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

export interface ClientContext {
  get(service: string): unknown
  effect(start: () => () => void): void
  inject(services: string[], use: (scope: ClientContext) => void): void
  on(event: 'command/executed', listener: (sessionId: string, name: string, result: CommandResult) => void): void
  locale: {
    getSnapshot(): { active: string }
    subscribe(listener: () => void): () => void
  }
  remote: {
    $mount(contribution: TypertRemoteContribution): Promise<unknown>
    commands: {
      execute(
        sessionId: string,
        line: string,
        attachments: [],
      ): Promise<RemoteResult<{ result: CommandResult } | undefined>>
    }
    [SERVICE]: Record<Method, (request: object, signal: AbortSignal) => Promise<RemoteResult<unknown>>>
  }
  slots: {
    inject(slot: string, register: () => unknown): void
    register<Props>(entry: SlotEntry & { name: string }, component: ComponentType<Props>): () => void
  }
}

/** Before 0.2 the end of a turn shows only the first entry whose `select` gives a value. */
export type SlotEntry = { id: string; order: number; label?: () => string; select?: () => unknown } | { key: string }
