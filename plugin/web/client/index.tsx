// `dsh-retake/client`: adds the Checkpoints tab to the host's settings.
import { useMemo, useSyncExternalStore } from 'react'
import type { HostSessions } from '../../host/browser.js'
import { describeMethod, METHODS, PACKAGE, SERVICE, type Api } from '../api.js'
import { EnvironmentContext } from './environment.js'
import type { ClientContext, SlotProps } from './host.js'
import { en, type Messages } from './messages/en.js'
import { zh } from './messages/zh.js'
import base from './styles/base.css'
import details from './styles/details.css'
import timeline from './styles/timeline.css'
import { Tab } from './tab.js'

const SLOT = 'settings.plugins.tab'
const NO_SESSIONS: HostSessions = { byId: {} }

export const name = PACKAGE
export const inject = ['slots', 'locale', 'remote']

export async function apply(ctx: ClientContext): Promise<void> {
  // The host checks requests, and replies come from our own service.
  const unchecked = { parse: (value: unknown) => value }
  await ctx.remote.$mount({
    package: PACKAGE,
    descriptors: METHODS.map(method => describeMethod(method, unchecked, unchecked)),
  })
  ctx.effect(addStyles)
  ctx.inject([`remote.${SERVICE}`], addTab)
}

function addStyles(): () => void {
  const style = document.createElement('style')
  style.textContent = base + timeline + details
  document.head.append(style)
  return () => style.remove()
}

function addTab(ctx: ClientContext): void {
  const api = connect(ctx)
  const messages = (): Messages => (ctx.locale.getSnapshot().active.startsWith('zh') ? zh : en)
  const followLocale = (listener: () => void) => ctx.locale.subscribe(listener)

  function CheckpointsTab({ useSessions = select => select(NO_SESSIONS) }: SlotProps) {
    const t = useSyncExternalStore(followLocale, messages)
    const environment = useMemo(() => ({ api, t, useSessions }), [t, useSessions])
    return (
      <EnvironmentContext.Provider value={environment}>
        <Tab />
      </EnvironmentContext.Provider>
    )
  }

  ctx.slots.inject(SLOT, () =>
    ctx.slots.register({ name: SLOT, id: 'checkpoints', order: 20, label: () => messages().tab }, CheckpointsTab),
  )
}

function connect(ctx: ClientContext): Api {
  const calls = METHODS.map(method => [
    method,
    async (request: object, signal: AbortSignal) => {
      const result = await ctx.remote[SERVICE][method](request, signal)
      if (!result.ok) throw new Error(result.error.message)
      return result.value
    },
  ])
  return Object.fromEntries(calls) as Api
}
