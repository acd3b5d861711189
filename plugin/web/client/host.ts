// The parts of the host's browser runtime that the tab uses. Their typings need packages that are not published with it.
import type { RemoteResult, TypertRemoteContribution } from '@deepseek-ai/dsh-typert-protocol'
import type { ComponentType } from 'react'
import type { HostSessions } from '../../host/browser.js'
import type { Method, SERVICE } from '../api.js'

/** What the host gives the component in a slot. */
export interface SlotProps {
  useSessions?: <T>(select: (sessions: HostSessions) => T) => T
}

export interface ClientContext {
  effect(start: () => () => void): void
  inject(services: string[], use: (scope: ClientContext) => void): void
  locale: {
    getSnapshot(): { active: string }
    subscribe(listener: () => void): () => void
  }
  remote: {
    $mount(contribution: TypertRemoteContribution): Promise<unknown>
    [SERVICE]: Record<Method, (request: object, signal: AbortSignal) => Promise<RemoteResult<unknown>>>
  }
  slots: {
    inject(slot: string, register: () => unknown): void
    register(
      entry: { name: string; id: string; order: number; label: () => string },
      component: ComponentType<SlotProps>,
    ): unknown
  }
}
